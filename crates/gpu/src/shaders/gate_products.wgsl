// For each cell of the gate, makes `products`: its clutter times its neighbours', and its clutter
// squared. `rings` holds each ring's radius, level, and spokes to its tangential neighbours.

fn clutter(spoke: i32, ring: i32) -> f32 {
    let plan = rings[clamp(ring, 0, GATE_RINGS - 1)];
    let angle = f32((spoke + GATE_SPOKES) % GATE_SPOKES) * GATE_STEP - radians(180.0);
    let place = view.gaze + plan.x * vec2f(cos(angle), sin(angle));
    // Fades over one cell outside the picture, so that no cell switches as the gaze moves.
    let outside = max(-place, place - view.size);
    return freedom_at(place, plan.y).x * saturate(1.0 - max(outside.x, outside.y) * exp2(-plan.y));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if any(cell >= area.end) {
        return;
    }
    let aside = rings[cell.y].z;
    var neighbour = 0.0;
    for (var side = -1; side <= 1; side += 2) {
        let near = cell.x + side * i32(aside);
        neighbour = max(neighbour, mix(clutter(near, cell.y), clutter(near + side, cell.y), fract(aside)));
    }
    for (var index = 0; index < RADIAL_COUNT; index++) {
        let radial = RADIAL_NEIGHBOURS[index];
        neighbour = max(neighbour, radial.y * clutter(cell.x, cell.y + i32(radial.x)));
    }
    let own = clutter(cell.x, cell.y);
    textureStore(products, cell, rounded(vec4f(neighbour, own, 0.0, 0.0) * own * SQUARES));
}
