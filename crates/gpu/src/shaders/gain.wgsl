// How much of each layer is seen, worked out for cells of 2x2 pixels.
//
// `gains` holds one gain per layer, for red, green and blue alike, so it is the largest of the three
// opponent channels' gains. Colour that this keeps too much of is faded later, by the ratio of the sums
// in `fading`: red-green lost, yellow-violet lost, red-green in all, yellow-violet in all. This level's
// are added to `next_fading`.

fn fading_above(cell: vec2i) -> vec4f {
    // At the top, the sums to start from are already at the cells' resolution.
    return at_level(next_fading, stage.level + 2 - stage.is_highest, centre(cell) * select(0.5, 1.0, stage.is_highest != 0));
}

// Gives the layer's gain, and adds to the fading `sums`. With HAS_LOSS, each layer has a second table.
fn weigh(layer: i32, cell: vec2i, r: f32, contrast: vec3f, sums: ptr<function, vec4f>) -> f32 {
    let row = look_up(layer, r);
    var kept = vec3f(row.x);
    var k = 1.0;
    if HAS_LOSS {
        let loss = look_up(LAYERS + layer, r);
        k = loss.x * field_factor(centre(cell) * f32(2 << stage.level), r);
        let over = max(min(contrast, vec3f(FULL_CONTRAST)) * loss.yzw / k, vec3f(1.0));
        kept *= sqrt(1.0 - (1.0 - 1.0 / (k * k)) / (over * over));
    }
    if stage.thresholds != 0 {
        let share = k * row.yzw / clamp(contrast, vec3f(1e-6), vec3f(FULL_CONTRAST));
        kept *= sqrt(max(1.0 - share * share, vec3f(0.0)));
    } else {
        kept *= row.yzw;
    }
    let carrier = max(kept.x, max(kept.y, kept.z));
    *sums += vec4f(contrast.yz * (carrier - kept.yz), contrast.yz * carrier);
    return carrier;
}
