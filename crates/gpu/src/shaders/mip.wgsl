// One trilinear lookup in `chain`, whose first level is the picture's level 1.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    let r = eccentricity(centre(pixel));
    let level = look_up(0, r).x;
    let place = 0.5 * centre(pixel) / vec2f(textureDimensions(chain));
    var seen = textureSampleLevel(chain, bilinear, place, max(level - 1.0, 0.0)).rgb;
    if level < 1.0 {
        seen = mix(textureLoad(light, pixel, 0).rgb, seen, level);
    }
    finish(pixel, r, seen);
}
