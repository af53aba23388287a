// For reduce.wgsl, from level 1 of the picture with its twin mixed in.

// Whether any pixel from `first` to `last` has changed. They lie within five squares across and two down.
fn is_stale(first: vec2i, last: vec2i) -> bool {
    var latest = 0u;
    for (var square = 0; square < 10; square++) {
        let place = min(square_of(2 * first) + vec2i(square / 2, square % 2), square_of(2 * last));
        latest = max(latest, changed[square_number(place)]);
    }
    return latest >= view.stale_from;
}
