// Makes `chromaticity` from `base`: red-green and yellow-violet over luminance, first negated.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        let opponent = textureLoad(base, pixel, 0).rgb * TO_OPPONENT;
        let value = opponent.yz / (opponent.x + GLARE);
        textureStore(chromaticity, pixel, rounded(vec4f(-value, value)));
    }
}
