// Gains from the contrasts that contrast_ahead.wgsl stored.

fn make(cell: vec2i) {
    let r = pixel_eccentricity(cell, stage.level + 1);
    var sums = fading_above(cell);
    var layer_gains = vec4f(0.0);
    if r < stage.reach[LAYERS - 1] {
        let by_layer = transpose(mat3x4f(textureLoad(luminance, cell, 0), textureLoad(red_green, cell, 0), textureLoad(blue_yellow, cell, 0)));
        for (var layer = LAYERS - 1; layer >= 0; layer--) {
            if r < stage.reach[layer] {
                layer_gains = select(layer_gains, vec4f(weigh(layer, cell, r, by_layer[layer], &sums)), only(layer));
            }
        }
    }
    textureStore(gains, held(cell), rounded(layer_gains));
    textureStore(fading, held(cell), rounded(sums));
}
