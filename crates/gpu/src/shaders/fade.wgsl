// Colour decay: fades the colour that lies outside `range` by the share that the fading `sums` give.

// `rgb`, less a `share` of the white that keeps it below the purity of its `place`.
fn purified(rgb: vec3f, place: f32, share: f32) -> vec3f {
    let least = min(rgb.r, min(rgb.g, rgb.b));
    let most = max(rgb.r, max(rgb.g, rgb.b));
    let purity = min(PURITY_GAIN * place, 2.0 * place - (most - least) / max(most, 1e-6));
    return rgb - share * clamp(most - (most - least) / max(purity, 1e-6), 0.0, least);
}

// How the cube root of each cone's response differs from the mean of the three; then that mean.
fn cone_roots(rgb: vec3f) -> vec4f {
    let roots = pow(max(rgb * TO_CONES, vec3f(1e-9)), vec3f(1.0 / 3.0));
    let grey = dot(roots, vec3f(1.0 / 3.0));
    return vec4f(roots - grey, grey);
}

// The hue of `pure` with the luminance of `rgb`, and its chroma less a `share`.
fn paler(rgb: vec3f, pure: vec3f, share: f32) -> vec3f {
    let own = cone_roots(rgb);
    let hue = cone_roots(pure).xyz;
    let roots = own.w + hue * (1.0 - share) * length(own.xyz) / max(length(hue), 1e-6);
    let pale = FROM_CONES * (roots * roots * roots);
    return pale * dot(rgb, TO_OPPONENT[0]) / dot(pale, TO_OPPONENT[0]);
}

fn fade(pixel: vec2i, rgb: vec3f, sums: vec4f) -> vec3f {
    if stage.surround_scale == 0.0 {
        return rgb;
    }
    let opponent = rgb * TO_OPPONENT;
    let size = ceil(view.size / (stage.surround_scale * f32(1u << stage.level)));
    let place = centre(pixel) / (stage.surround_scale * size);
    let limits = textureSampleLevel(range, bilinear, place, 0.0) * (max(opponent.x, 0.0) + GLARE);
    let excess = opponent.yz - clamp(opponent.yz, -limits.xy, limits.zw);
    if all(abs(excess) <= vec2f(LEAST_FADE)) {
        return rgb;
    }
    let faded = excess * sums.xy / (sums.zw + COLOURLESS);
    let weighted = opponent.yz * COLOURFULNESS;
    let shares = weighted / dot(weighted, opponent.yz);
    let purity = textureSampleLevel(chromaticity, bilinear, place, 0.0).zw;
    let light = max(rgb, vec3f(0.0));
    let restored = min(dot(shares, excess) / RESTORED_FROM, 1.0);
    let pure = purified(light, purity.x / (purity.y + LEAST_PURITY), restored);
    return paler(light, pure, dot(shares, faded));
}
