// The benchmark's floor: reads each pixel of `source` and writes it to `output`.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        textureStore(output, pixel, textureLoad(source, pixel, 0));
    }
}
