// The gaze, and eccentricity. Part of every shader.

struct View {
    // The eye's place in pixels. z is 0 when angles are simply proportional to lengths.
    position: vec3f,
    degrees_per_pixel: f32,
    // The unit vector from the eye to the gaze point.
    sight: vec3f,
    fovea: f32,
    fine_window: Area,
    gaze: vec2f,
    // Where this piece starts in the whole picture, and its size.
    origin: vec2f,
    size: vec2f,
    seed: u32,
}

// Within 1e-6 radians. WGSL lets the built-in be a thousand times worse.
fn angle(y: f32, x: f32) -> f32 {
    let ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-20);
    let s = ratio * ratio;
    let high = 0.098688655 + s * (-0.058829755 + s * (0.02378052 + s * -0.004559792));
    let octant = ratio * (0.9999999 + s * (-0.3333181 + s * (0.19966961 + s * (-0.1400329 + s * high))));
    let quadrant = select(octant, radians(90.0) - octant, abs(y) > abs(x));
    let half_turn = select(quadrant, radians(180.0) - quadrant, x < 0.0);
    return select(half_turn, -half_turn, y < 0.0);
}

// In degrees, for a place in pixels of the picture.
fn eccentricity(place: vec2f) -> f32 {
    if view.position.z == 0.0 {
        return distance(place, view.gaze) * view.degrees_per_pixel;
    }
    let ray = vec3f(place - view.position.xy, view.position.z);
    return degrees(angle(length(cross(ray, view.sight)), dot(ray, view.sight)));
}
