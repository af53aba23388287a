// One level of the box-filtered MIP chain: `coarse` from `fine`.

struct Stage {
    // The last pixel of `coarse` that is not padding.
    last: vec2i,
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        textureStore(coarse, pixel, rounded(interpolated(fine, 2.0 * centre(min(pixel, stage.last)))));
    }
}
