// Level 1: makes `seen` where level 0 adds to it, and `faded`, which is final elsewhere.

fn make(pixel: vec2i) {
    let sum = collapse(pixel);
    if all(2 * pixel + 2 >= view.fine_window.start) && all(2 * pixel - 2 < view.fine_window.end) {
        textureStore(seen, pixel - fine_corner(), rounded(vec4f(sum, 1.0)));
    }
    textureStore(faded, pixel, rounded(vec4f(fade(pixel, sum, enlarged(fading, pixel)), 1.0)));
}
