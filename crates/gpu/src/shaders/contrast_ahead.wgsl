// Stores the contrasts of a picture that the gaze does not change: one texture for each channel.

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = first_cell(group);
    let at = vec2i(local.xy);
    measure(corner + at, at, 0.0);
    if has_result(corner, at) {
        var by_layer: array<vec3f, 4>;
        for (var layer = 0; layer < LAYERS; layer++) {
            if stage.reach[layer] > 0.0 {
                by_layer[layer] = pooled_contrast(layer, at);
            }
        }
        let by_channel = transpose(mat4x3f(by_layer[0], by_layer[1], by_layer[2], by_layer[3]));
        textureStore(luminance, corner + at, rounded(by_channel[0]));
        textureStore(red_green, corner + at, rounded(by_channel[1]));
        textureStore(blue_yellow, corner + at, rounded(by_channel[2]));
    }
}
