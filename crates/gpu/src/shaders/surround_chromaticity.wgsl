// Makes `chromaticity` from `base`: red-green and yellow-violet over luminance, then purity times its
// weight, and that weight.

fn make(pixel: vec2i) {
    let rgb = textureLoad(base, pixel, 0).rgb;
    let opponent = rgb * TO_OPPONENT;
    let most = max(rgb.r, max(rgb.g, rgb.b));
    let span = most - min(rgb.r, min(rgb.g, rgb.b));
    let value = opponent.yz / (opponent.x + GLARE);
    // WGSL's `pow` is undefined for a base of zero.
    let weight = pow(max(span / (most + GLARE), 1e-3), PURITY_POWER);
    let purity = span / max(most, 1e-6);
    textureStore(chromaticity, pixel, rounded(vec4f(value, purity * weight, weight)));
}
