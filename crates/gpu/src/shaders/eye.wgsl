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
    // Renderings are numbered. What has changed in this one or a later one must be made again.
    stale_from: u32,
    frame: u32,
}

// atan2, within 1e-6 radians.
fn angle(y: f32, x: f32) -> f32 {
    let ratio = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-20);
    let s = ratio * ratio;
    let high = ATAN_TERMS[4] + s * (ATAN_TERMS[5] + s * (ATAN_TERMS[6] + s * ATAN_TERMS[7]));
    let octant = ratio * (ATAN_TERMS[0] + s * (ATAN_TERMS[1] + s * (ATAN_TERMS[2] + s * (ATAN_TERMS[3] + s * high))));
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

fn pixel_eccentricity(pixel: vec2i, level: u32) -> f32 {
    return eccentricity(centre(pixel) * f32(1u << level));
}

// A lower bound on the eccentricities in a block of a level. No pixel spans more than `degrees_per_pixel`.
fn nearest_in(corner: vec2i, size: vec2i, level: u32) -> f32 {
    let scale = f32(1u << level);
    let half = 0.5 * vec2f(size) * scale;
    return eccentricity(vec2f(corner) * scale + half) - length(half) * view.degrees_per_pixel;
}
