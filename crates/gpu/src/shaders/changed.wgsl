// `changed` has the last frame in which a mark's share of its twin changed, for each square of the picture.

fn square_number(square: vec2i) -> i32 {
    return square.y * ((i32(view.size.x) + STALE_SIDE - 1) / STALE_SIDE) + square.x;
}

// The square that holds a pixel of the picture, or the nearest.
fn square_of(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(0), vec2i(view.size) - 1) / STALE_SIDE;
}
