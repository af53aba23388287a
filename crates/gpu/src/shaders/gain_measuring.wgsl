// Gains from contrasts that are measured for each gaze, and only for the layers that have weight.

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = first_cell(group);
    let at = vec2i(local.xy);
    let cell = corner + at;
    let r = pixel_eccentricity(cell, stage.level + 1);
    let nearest = nearest_in(corner, vec2i(SIDE), stage.level + 1);

    var sums = fading_above(cell);
    measure(cell, at, nearest);
    if !has_result(corner, at) {
        return;
    }
    var layer_gains = vec4f(0.0);
    for (var layer = LAYERS - 1; layer >= 0; layer--) {
        if nearest < stage.reach[layer] {
            layer_gains = select(layer_gains, vec4f(weigh(layer, cell, r, pooled_contrast(layer, at), &sums)), only(layer));
        }
    }
    textureStore(gains, held(cell), rounded(layer_gains));
    textureStore(fading, held(cell), rounded(sums));
}
