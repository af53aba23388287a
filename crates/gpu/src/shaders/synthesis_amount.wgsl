// Makes `amount`, the root of the gradient's mean square, from the first level's `tensor`.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if all(cell < area.end) {
        let squares = binomial(tensor, cell);
        textureStore(amount, cell, rounded(vec4f(sqrt((squares.x + squares.z) / SQUARES))));
    }
}
