// Turns each cell's `sums` into its entry in `means`, and clears them for the next gaze.

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if i32(id.x) >= area.end.x {
        return;
    }
    var total: array<f32, 4>;
    for (var channel = 0u; channel < 4; channel++) {
        let low = 8 * id.x + 2 * channel;
        let high = f32(atomicExchange(&sums[low + 1], 0u));
        total[channel] = f32(atomicExchange(&sums[low], 0u)) + 4294967296.0 * high;
    }
    means[id.x] = vec4f(total[0], total[1], total[2], total[3]) / max(total[3], 1.0);
}
