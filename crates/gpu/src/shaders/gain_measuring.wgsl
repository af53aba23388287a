// Gains from contrasts that are measured for each gaze, and only for the layers that have weight.

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = first_cell(group);
    let at = vec2i(local.xy);
    let cell = corner + at;
    let scale = f32(2 << stage.level);
    let r = eccentricity(centre(cell) * scale);
    let half_diagonal = sqrt(0.5) * SIDE * scale * view.degrees_per_pixel;
    let nearest = eccentricity(vec2f(corner + SIDE / 2) * scale) - half_diagonal;

    var sums = fading_above(cell);
    measure(cell, at, nearest);
    if !has_result(corner, at) {
        return;
    }
    var layer_gains = vec4f(0.0);
    for (var layer = LAYERS - 1; layer >= 0; layer--) {
        if nearest < stage.reach[layer] {
            layer_gains[layer] = weigh(layer, cell, r, pooled_contrast(layer, at), &sums);
        }
    }
    textureStore(gains, cell, rounded(layer_gains));
    textureStore(fading, cell, rounded(sums));
}
