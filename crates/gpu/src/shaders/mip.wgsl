// One trilinear lookup in `chain`, whose first level is the picture's level 1.

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let per_pixel = 0.5 / vec2f(textureDimensions(chain));
    var r: array<f32, 4>;
    var level: array<f32, 4>;
    var seen: array<vec3f, 4>;
    for (var part = 0u; part < 4; part++) {
        let place = centre(quarter(group, local, part));
        r[part] = eccentricity(place);
        level[part] = look_up(0, r[part]).x;
        seen[part] = textureSampleLevel(chain, bilinear, place * per_pixel, max(level[part] - 1.0, 0.0)).rgb;
    }
    for (var part = 0u; part < 4; part++) {
        let pixel = quarter(group, local, part);
        if all(pixel < area.end) {
            if level[part] < 1.0 {
                seen[part] = mix(textureLoad(light, pixel, 0).rgb, seen[part], level[part]);
            }
            finish(pixel, r[part], seen[part]);
        }
    }
}
