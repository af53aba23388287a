// For reduce.wgsl, where nothing is kept.

fn is_stale(first: vec2i, last: vec2i) -> bool {
    return true;
}
