// Level 0 when synthesis follows. Makes `detail`: the `light` that the bands remove, and the
// lightness that is left.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    var kept: vec3f;
    if all(pixel >= view.fine_window.start) && all(pixel < view.fine_window.end) {
        kept = collapse(pixel);
    } else {
        kept = enlarged(next_seen, pixel).rgb;
    }
    let lightness = sqrt(max(dot(kept, TO_OPPONENT[0]), 0.0));
    textureStore(detail, pixel, rounded(vec4f(textureLoad(light, pixel, 0).rgb - kept, lightness)));
}
