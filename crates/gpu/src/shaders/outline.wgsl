// Walking round a connected piece of one of the `sides`.

struct Outline {
    // 0 for a dark piece, 1 for a light one.
    side: u32,
    corner: vec2i,
    // Zero for no outline.
    size: vec2i,
    // In sides of pixels.
    length: u32,
    // In pixels, holes included.
    area: i32,
    // Twice the sum, over that area, of the distance below the top.
    moment: i32,
}

// Empty outside the picture.
fn word_at(place: vec2i) -> vec2u {
    if any(vec2u(place) >= vec2u(area.end)) {
        return vec2u(0);
    }
    return sides[place.y * area.end.x + place.x];
}

fn holds(side: u32, pixel: vec2i) -> bool {
    let word = word_at(vec2i(pixel.x >> 5, pixel.y));
    return ((select(word.x, word.y, side == 1) >> u32(pixel.x & 31)) & 1) != 0;
}

// The pixels of a word that may be the first of a piece: each begins a run that nothing touches from
// above, as far as the word shows.
fn starts(word: vec2i) -> vec2u {
    let own = word_at(word);
    let above = word_at(word - vec2i(0, 1));
    let beside_above = (word_at(word - 1) >> vec2u(31)) | (word_at(word + vec2i(1, -1)) << vec2u(31));
    let touched = reverseBits(own & (above | (above << vec2u(1)) | (above >> vec2u(1)) | beside_above));
    // With the bits reversed, adding carries each touch along its run to the run's beginning.
    let runs = reverseBits(own);
    let spoilt = reverseBits(((runs + touched) ^ runs) | touched);
    return own & ~((own << vec2u(1)) | (word_at(word - vec2i(1, 0)) >> vec2u(31)) | spoilt);
}

// Walks along the edges of pixels from the top left corner of `start`, with the piece on the left
// hand. No outline if `start` is not the piece's first pixel, or the piece is open or too large.
fn trace(side: u32, start: vec2i) -> Outline {
    var at = start;
    var ahead = vec2i(0, 1);
    var least = start;
    var most = start;
    var sums = vec2i(0);
    var open = 0u;
    for (var length = 1u; length <= MOST_STEPS; length++) {
        at += ahead;
        let depth = at.y - start.y;
        sums += ahead.x * depth * vec2i(1, depth);
        least = min(least, at);
        most = max(most, at);
        if all(at == start) {
            return Outline(side, least, most - least, length, sums.x, sums.y);
        }
        let left = vec2i(ahead.y, -ahead.x);
        // Three of the pixels at this corner, all read before any branch so that their latencies overlap.
        let is_bounded = holds(1 - side, at + ((-ahead - left - 1) >> vec2u(1)));
        let goes_right = holds(side, at + ((ahead - left - 1) >> vec2u(1)));
        let goes_on = holds(side, at + ((ahead + left - 1) >> vec2u(1)));
        open += u32(!is_bounded);
        let is_earlier = depth < 0 || (depth == 0 && at.x < start.x);
        if is_earlier || depth > stage.tallest || most.x - least.x > stage.widest || open > OPEN_STEPS.x + length / OPEN_STEPS.y {
            break;
        }
        ahead = select(select(left, ahead, goes_on), -left, goes_right);
    }
    return Outline();
}
