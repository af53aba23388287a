// Level 0: collapses within the fine window, and enlarges `faded` outside it.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    if all(pixel >= view.fine_window.start) && all(pixel < view.fine_window.end) {
        finish(pixel, eccentricity(centre(pixel)), fade(pixel, collapse(pixel), enlarged(fading, pixel)));
    } else {
        textureStore(output, pixel, vec4f(encode(enlarged(faded, pixel).rgb), 1.0));
    }
}
