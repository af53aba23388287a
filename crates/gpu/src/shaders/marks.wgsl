// What the passes of crowding share: a mark, how it is stored, and the sizes of their arrays.
// Lengths are in pixels of `stage.level`, and a mark is named by the number of its cell.

struct Stage {
    level: u32,
    tallest: i32,
    widest: i32,
    farthest_neighbour: i32,
    acuity_slope: f32,
    // No mark is jumbled within this many degrees of the gaze.
    spared: f32,
    jacobian: u32,
    // Of the window (window.rs) that choose.wgsl fills.
    chosen_level: u32,
    chosen_radius: f32,
    chosen_wrap: i32,
}

struct Mark {
    corner: vec2i,
    sides: vec2i,
    // The step in tone from the ground to the ink, in units of STEP_UNIT.
    step: i32,
    is_balanced: bool,
    is_object: bool,
}

fn divided(size: vec2i, by: vec2i) -> vec2i {
    return (size + by - 1) / by;
}

fn pixels() -> vec2i {
    return (vec2i(view.size) + (1 << stage.level) - 1) >> vec2u(stage.level);
}

fn grid() -> vec2i {
    return divided(pixels(), MARK_CELL);
}

fn cell_number(place: vec2i) -> u32 {
    return u32(place.y * grid().x + place.x);
}

fn block_number(block: vec2i) -> i32 {
    return block.y * divided(grid(), MARK_BLOCK).x + block.x;
}

// For a pixel of the level after the stage's.
fn claim_number(pixel: vec2i) -> i32 {
    return pixel.y * ((pixels().x + 1) / 2) + pixel.x;
}

fn claimant(claim: u32) -> u32 {
    return claim & ((1u << CELL_BITS) - 1);
}

fn four_tones(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
}

fn tone_word(four: vec4u) -> u32 {
    return dot(four, vec4u(1, 1 << 8, 1 << 16, 1 << 24));
}

// The pixel that decides its cell.
fn middle(mark: Mark) -> vec2i {
    return mark.corner + mark.sides / 2;
}

fn doubled_centre(mark: Mark) -> vec2i {
    return 2 * mark.corner + mark.sides;
}

fn size_of(mark: Mark) -> f32 {
    return max(f32(mark.sides.y), WIDTH_AS_SIZE * f32(mark.sides.x));
}

fn contains(mark: Mark, pixel: vec2i) -> bool {
    return all(vec2u(pixel - mark.corner) < vec2u(mark.sides));
}

// The box round both.
fn joined(mark: Mark, other: Mark) -> Mark {
    let corner = min(mark.corner, other.corner);
    return Mark(corner, max(mark.corner + mark.sides, other.corner + other.sides) - corner, 0, false, false);
}

// The word that its cell holds.
fn packed_mark(mark: Mark) -> u32 {
    let within = vec2u(middle(mark) % MARK_CELL);
    return (u32(mark.sides.y) << HEIGHT_FIELD.x) | (u32(mark.sides.x) << WIDTH_FIELD.x) | (u32(mark.step) << STEP_FIELD.x)
        | (u32(mark.is_object) << OBJECT_FIELD.x) | (u32(mark.is_balanced) << BALANCED_FIELD.x) | (within.y << ROW_FIELD.x) | (within.x << COLUMN_FIELD.x);
}

fn field_of(word: u32, field: vec2u) -> i32 {
    return i32((word >> field.x) & ((1u << field.y) - 1));
}

fn unpacked_mark(word: u32, place: vec2i) -> Mark {
    let sides = vec2i(field_of(word, WIDTH_FIELD), field_of(word, HEIGHT_FIELD));
    let within = vec2i(field_of(word, COLUMN_FIELD), field_of(word, ROW_FIELD));
    let corner = place * MARK_CELL + within - sides / 2;
    return Mark(corner, sides, field_of(word, STEP_FIELD), field_of(word, BALANCED_FIELD) != 0, field_of(word, OBJECT_FIELD) != 0);
}
