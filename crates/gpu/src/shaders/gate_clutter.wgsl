// Reads the `clutter` at each cell of the gate, from `freedom`. `rings` holds each ring's radius, its
// level, and the half-width of the crowding zone in spokes.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if any(cell >= area.end) {
        return;
    }
    let ring = rings[cell.y];
    let direction = f32(cell.x) * GATE_STEP - radians(180.0);
    let place = view.gaze + ring.x * vec2f(cos(direction), sin(direction));
    // Fades over one cell outside the picture, so that no cell switches as the gaze moves.
    let outside = max(-place, place - view.size);
    let inside = saturate(1.0 - max(outside.x, outside.y) * exp2(-ring.y));
    textureStore(clutter, cell, rounded(vec4f(freedom_at(place, ring.y).x * inside)));
}
