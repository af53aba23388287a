// Makes `light` from a deep `source`, which no sampler decodes.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        textureStore(light, pixel, vec4f(decode(textureLoad(source, pixel, 0).rgb), 1.0));
    }
}
