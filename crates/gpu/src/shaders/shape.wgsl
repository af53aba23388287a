// Whether an outline is that of letters, and of how many. Reads `tones`.

// The letters within one outline.
struct Letters {
    // Across and down; zero for none.
    count: vec2i,
    // The step in tone from the ground to the ink.
    step: i32,
    is_balanced: bool,
}

// An outline with the least and the most of the tones round it.
struct Piece {
    outline: Outline,
    ink: i32,
    ground: i32,
}

// The tone at `offset` from the box's corner, inverted for a light piece so that ink is always low.
fn tone(outline: Outline, offset: vec2i) -> i32 {
    let pixel = clamp(outline.corner + offset, vec2i(0), pixels() - 1);
    let word = tones[pixel.y * ((pixels().x + 3) >> 2) + (pixel.x >> 2)];
    return i32(((word >> u32(8 * (pixel.x & 3))) & 255) ^ (255 * outline.side));
}

// Whether a tone is within so many `eighths` of the way from the ink to the ground.
fn is_ink(piece: Piece, value: i32, eighths: i32) -> bool {
    return 8 * (value - piece.ink) < eighths * (piece.ground - piece.ink);
}

// No two samples share a row or a column, or a hairline could lie between them all.
fn sample_place(outline: Outline, step: vec2i) -> vec2i {
    return vec2i(vec2u(outline.size * (step * SAMPLES + vec2i(step.y, SAMPLES - 1 - step.x))) / (SAMPLES * SAMPLES));
}

// One tone from each side of the line round the box.
fn frame_tones(outline: Outline, step: i32) -> vec4i {
    let at = outline.size * (2 * step + 1) / (2 * SAMPLES);
    return vec4i(
        tone(outline, vec2i(at.x, -1)),
        tone(outline, vec2i(at.x, outline.size.y)),
        tone(outline, vec2i(-1, at.y)),
        tone(outline, vec2i(outline.size.x, at.y)),
    );
}

fn is_solid(piece: Piece) -> bool {
    let size = piece.outline.size;
    let core = i32(SOLID_CORE * f32(max(size.x, size.y)));
    var lightest = 0;
    let gaps = CORE_SAMPLES - 1;
    for (var at = 0; at < CORE_SAMPLES * CORE_SAMPLES; at++) {
        let step = vec2i(at % CORE_SAMPLES, at / CORE_SAMPLES);
        lightest = max(lightest, tone(piece.outline, (gaps * size + (2 * step - gaps) * core) / (2 * gaps)));
    }
    return is_ink(piece, lightest, SOLID_INK_EIGHTHS);
}

// Whether the line through the middle along `axis` meets ink, one hole, and ink again.
fn crosses_ring(piece: Piece, axis: vec2i) -> bool {
    let length = dot(piece.outline.size, axis);
    var strokes = 0;
    var hole = 0;
    var was_ink = false;
    for (var at = 0; at < length; at++) {
        let inked = is_ink(piece, tone(piece.outline, at * axis + piece.outline.size / 2 * axis.yx), SIDE_EIGHTHS);
        strokes += i32(inked && !was_ink);
        hole += i32(!inked && strokes == 1);
        was_ink = inked;
    }
    return strokes == 2 && f32(hole) >= LEAST_HOLE * f32(length);
}

// The tones that `with_tones` sampled, four to a word: those within the box, then those of the frame.
const_assert SAMPLES % 4 == 0;
const INNER_WORDS = SAMPLES * SAMPLES / 4;
var<private> sampled: array<u32, INNER_WORDS + SAMPLES>;

fn with_tones(outline: Outline) -> Piece {
    var least = vec4i(255);
    var most = vec4i(0);
    var frame = vec4i(0);
    for (var row = 0; row < SAMPLES; row++) {
        for (var word = 0; word < SAMPLES / 4; word++) {
            let four = vec4i(
                tone(outline, sample_place(outline, vec2i(4 * word, row))),
                tone(outline, sample_place(outline, vec2i(4 * word + 1, row))),
                tone(outline, sample_place(outline, vec2i(4 * word + 2, row))),
                tone(outline, sample_place(outline, vec2i(4 * word + 3, row))),
            );
            least = min(least, four);
            most = max(most, four);
            sampled[row * (SAMPLES / 4) + word] = tone_word(vec4u(four));
        }
        let round = frame_tones(outline, row);
        frame += round;
        sampled[INNER_WORDS + row] = tone_word(vec4u(round));
    }
    // A stem fills its box, and has its ground only round it.
    let ground = max(max(max(most.x, most.y), max(most.z, most.w)), dot(frame, vec4i(1)) / (4 * SAMPLES));
    return Piece(outline, min(min(least.x, least.y), min(least.z, least.w)), ground);
}

// The samples' distances from the nearer of the two tones, added up.
fn grey_in(piece: Piece) -> f32 {
    var grey = vec4i(0);
    for (var word = 0; word < INNER_WORDS; word++) {
        let four = vec4i(four_tones(sampled[word]));
        grey += min(four - piece.ink, piece.ground - four);
    }
    return f32(dot(grey, vec4i(1)));
}

// How many of the tones in these words of `sampled` are ink, as by `is_ink`.
fn count_ink(piece: Piece, eighths: i32, start: i32, end: i32) -> f32 {
    var counts = vec4i(0);
    for (var word = start; word < end; word++) {
        counts += vec4i(8 * vec4i(four_tones(sampled[word])) < vec4i(8 * piece.ink + eighths * (piece.ground - piece.ink)));
    }
    return f32(dot(counts, vec4i(1)));
}

// The nearest whole number to long / short. Dividing floats is not exact on every GPU.
fn times_into(long: f32, short: f32) -> i32 {
    return (2 * i32(256.0 * long) + i32(256.0 * short)) / (2 * i32(256.0 * short));
}

fn is_wide(outline: Outline) -> bool {
    return f32(outline.size.x) > ROUND_LETTER_ASPECT * f32(outline.size.y);
}

fn is_plain(outline: Outline) -> bool {
    let size = vec2f(outline.size);
    let longest = 2.0 * (size.x + size.y) * select(PLAIN_LENGTH, PLAIN_WIDE_LENGTH, is_wide(outline));
    return f32(outline.area) >= PLAIN_FILL * (size.x * size.y) && f32(outline.length) <= longest;
}

// The tests that need no tones.
fn may_be_letters(outline: Outline) -> bool {
    return outline.size.y >= SHORTEST
        && !(is_plain(outline) && is_wide(outline))
        && f32(outline.area) >= LEAST_INK * (f32(outline.size.x) * f32(outline.size.y));
}

// For an outline that `may_be_letters`.
fn letters_in(outline: Outline) -> Letters {
    let width = f32(outline.size.x);
    let height = f32(outline.size.y);
    let length = f32(outline.length);
    let enclosed = f32(outline.area);
    let round_box = 2.0 * (width + height);
    let box_area = width * height;

    let piece = with_tones(outline);
    let step = piece.ground - piece.ink;
    let every = f32(SAMPLES * SAMPLES);
    let has_two_tones = grey_in(piece) * height <= (MOST_GREY.x * height + MOST_GREY.y) * (every * f32(step));
    if step < select(OVERLAID_STEP, FAINTEST_STEP, has_two_tones) {
        return Letters();
    }
    let eighths = select(OVERLAID_INK_EIGHTHS, INK_EIGHTHS, has_two_tones);
    let inked = count_ink(piece, eighths, 0, INNER_WORDS);
    if (!has_two_tones && inked * box_area < OVERLAID_INK * enclosed * every)
        || count_ink(piece, eighths, INNER_WORDS, INNER_WORDS + SAMPLES) > INKED_FRAME * f32(4 * SAMPLES)
        || inked * box_area > (enclosed + FOREIGN_INK * box_area) * every {
        return Letters();
    }

    let is_row = width >= ROW_ASPECT * height;
    let is_column = height >= COLUMN_ASPECT * width && length >= COLUMN_LENGTH * round_box;
    var is_shape = false;
    if is_row || is_column {
        is_shape = enclosed < RUN_INK.x * box_area || inked > RUN_INK.y * every;
    } else if is_solid(piece) {
        is_shape = true;
    } else if !is_plain(outline) || outline.size.y < stage.shortest_badge {
        is_shape = false;
    } else if enclosed >= SQUARE_FILL * box_area {
        is_shape = width > STEM_ASPECT * height || (outline.size.x >= stage.shortest_badge && inked < RUN_INK.y * every);
    } else {
        is_shape = width >= DISC_ASPECT * height && !(crosses_ring(piece, vec2i(1, 0)) && crosses_ring(piece, vec2i(0, 1)));
    }
    if is_shape {
        return Letters();
    }
    let count = vec2i(
        select(1, times_into(width, LETTER_ASPECT * height), is_row),
        select(1, times_into(LETTER_ASPECT * height, width), is_column),
    );
    let off_centre = f32(abs(outline.moment - outline.area * outline.size.y));
    return Letters(count, step, off_centre <= 2.0 * BALANCE * height * enclosed);
}
