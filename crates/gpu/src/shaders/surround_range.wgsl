// Makes `range`: the two least values of `chromaticity` nearby, then the two greatest.

struct Stage {
    radius: i32,
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    var least = vec2f(0.0);
    var most = vec2f(0.0);
    for (var y = -stage.radius; y <= stage.radius; y++) {
        for (var x = -stage.radius; x <= stage.radius; x++) {
            let value = texel(chromaticity, pixel + vec2i(x, y)).xy;
            least = min(least, value);
            most = max(most, value);
        }
    }
    let widened = vec4f(min(least, -SURROUND_OVERSHOOT * most), max(most, -SURROUND_OVERSHOOT * least));
    textureStore(range, pixel, rounded(widened));
}
