// Turns each cell's `sums` into its entry in `means`, and clears them for the next gaze.

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if i32(id.x) >= area.end.x {
        return;
    }
    var total: vec4f;
    for (var channel = 0u; channel < 4; channel++) {
        let low = 8 * id.x + 2 * channel;
        let high = f32(atomicExchange(&sums[low + 1], 0u));
        total[channel] = f32(atomicExchange(&sums[low], 0u)) + 4294967296.0 * high;
    }
    means[id.x] = total / max(total.w, 1.0);
}
