// Pools `products` with `taps` to make `gate`: from 0, shut, to 1. A workgroup makes one ring, and
// repeats its first cell at the end for the sampler.

var<workgroup> ring: array<vec4f, GATE_SPOKES>;

@compute @workgroup_size(GATE_SPOKES)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let lead = i32(arrayLength(&taps) / 2);
    var sum = vec4f(0.0);
    for (var step = -lead; step <= lead; step++) {
        sum += taps[lead + step] * texel(products, cell + vec2i(0, step));
    }
    ring[cell.x] = sum / SQUARES;
    workgroupBarrier();
    sum = vec4f(0.0, 0.0, 0.0, FAINTEST_CLUTTER * FAINTEST_CLUTTER);
    for (var step = -lead; step <= lead; step++) {
        sum += taps[lead + step] * ring[(cell.x + step + GATE_SPOKES) % GATE_SPOKES];
    }
    let open = rounded(vec4f(rise(GATE_RATIO, max(max(sum.x, sum.y), sum.z) / sum.w)));
    textureStore(gate, cell, open);
    if cell.x == 0 {
        textureStore(gate, vec2i(GATE_SPOKES, cell.y), open);
    }
}
