// For each cell of the gate, makes `products`: its `clutter` times that of the neighbours before it on
// the ring, after it, and along the radius, and times itself.

fn neighbour(cell: vec2i, place: vec3f, half_width: f32) -> f32 {
    let spoke = f32(cell.x + GATE_SPOKES) + place.y * half_width;
    // `clutter` repeats its first column at the end, for the sampler.
    let wrapped = spoke - GATE_SPOKES * floor(spoke / GATE_SPOKES);
    return place.z * interpolated(clutter, vec2f(wrapped, f32(cell.y) + place.x) + 0.5).x;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if any(cell >= area.end) {
        return;
    }
    let half_width = rings[cell.y].z;
    var others = vec4f(0.0, 0.0, 0.0, textureLoad(clutter, cell, 0).x);
    for (var index = 0; index < SIDE_COUNT; index++) {
        others.x = max(others.x, neighbour(cell, SIDE_NEIGHBOURS[index], -half_width));
        others.y = max(others.y, neighbour(cell, SIDE_NEIGHBOURS[index], half_width));
    }
    for (var index = 0; index < RADIAL_COUNT; index++) {
        others.z = max(others.z, neighbour(cell, RADIAL_NEIGHBOURS[index], half_width));
    }
    textureStore(products, cell, rounded(others * others.w * SQUARES));
}
