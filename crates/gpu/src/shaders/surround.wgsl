// Colour decay: fades the colour that lies outside `range` by the share that the fading `sums` give.

fn fade(pixel: vec2i, rgb: vec3f, sums: vec4f) -> vec3f {
    if stage.surround_scale == 0.0 {
        return rgb;
    }
    let opponent = rgb * TO_OPPONENT;
    let size = ceil(view.size / (stage.surround_scale * f32(1u << stage.level)));
    let limits = textureSampleLevel(range, bilinear, centre(pixel) / (stage.surround_scale * size), 0.0) * (max(opponent.x, 0.0) + GLARE);
    let excess = opponent.yz - clamp(opponent.yz, -limits.xy, limits.zw);
    return rgb - FROM_OPPONENT * vec3f(0.0, excess * sums.xy / (sums.zw + COLOURLESS));
}
