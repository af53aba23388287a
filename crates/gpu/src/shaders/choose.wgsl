// Makes `moved`, a window (window.rs) on level 0 or 1: `base`, with each mark's `jumbled` share of its
// `twin` mixed in.

fn make(pixel: vec2i) {
    if stage.chosen_level == 0 && pixel_eccentricity(pixel, 0) >= stage.chosen_radius {
        return;
    }
    let claim = claims[claim_number(pixel >> vec2u(stage.level + 1 - stage.chosen_level))];
    var seen = textureLoad(base, pixel, 0);
    if claim != 0 {
        seen = mix(seen, textureLoad(twin, pixel, 0), jumbled[claimant(claim)]);
    }
    textureStore(moved, pixel & vec2i(stage.chosen_mask), rounded(seen));
}
