// Level 0: collapses within the fine window, and enlarges `faded` outside it.

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = area.start + vec2i(32 * group.xy);
    if all(corner >= view.fine_window.start) && all(corner < view.fine_window.end) {
        for (var part = 0u; part < 4; part++) {
            let pixel = quarter(group, local, part);
            if all(pixel < area.end) {
                finish(pixel, eccentricity(centre(pixel)), fade(pixel, collapse(pixel), handed(fading, pixel)));
            }
        }
        return;
    }
    var seen: array<vec3f, 4>;
    for (var part = 0u; part < 4; part++) {
        seen[part] = enlarged(faded, quarter(group, local, part)).rgb;
    }
    for (var part = 0u; part < 4; part++) {
        let pixel = quarter(group, local, part);
        if all(pixel < area.end) {
            textureStore(output, pixel, vec4f(encode(seen[part]), 1.0));
        }
    }
}
