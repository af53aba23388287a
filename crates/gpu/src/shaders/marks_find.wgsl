// Fills `cells` with the letters of the pieces that start in a workgroup's words of `sides`. Starts
// bunch along the tops of lines, so they are first gathered, and then shared evenly among the threads.
// Few of them give an outline that could be a letter, so those are gathered again.

const WORDS = vec2u(4, 32);
const THREADS = WORDS.x * WORDS.y;

// No two starts of one side touch, so at most one pixel in four is a start of each.
var<workgroup> queue: array<u32, THREADS * 16>;
var<workgroup> queued: atomic<u32>;

var<workgroup> outlines: array<Outline, THREADS / 2>;
var<workgroup> outlined: atomic<u32>;

fn store_letters(outline: Outline) {
    let letters = letters_in(outline);
    for (var letter = 0; letter < letters.count.x * letters.count.y; letter++) {
        let place = vec2i(letter % letters.count.x, letter / letters.count.x);
        let offset = outline.size * place / letters.count;
        let end = outline.size * (place + 1) / letters.count;
        let mark = Mark(outline.corner + offset, end - offset, letters.step / STEP_UNIT, letters.is_balanced);
        atomicMax(&cells[cell_number(middle(mark) / MARK_CELL)], packed_mark(mark));
    }
}

@compute @workgroup_size(WORDS.x, WORDS.y)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
    if index == 0 {
        atomicStore(&queued, 0);
        atomicStore(&outlined, 0);
    }
    workgroupBarrier();
    let both = starts(vec2i(id.xy));
    for (var side = 0u; side < 2; side++) {
        for (var bits = both[side]; bits != 0; bits &= bits - 1) {
            // A texture's sides are well within 15 bits.
            queue[atomicAdd(&queued, 1)] = (side << 30) | (id.y << 15) | (32 * id.x + firstTrailingBit(bits));
        }
    }
    workgroupBarrier();
    let count = atomicLoad(&queued);
    for (var next = index; next < count; next += THREADS) {
        let start = queue[next];
        let outline = trace(start >> 30, vec2i(vec2u(start, start >> 15) & vec2u(0x7fff)));
        if may_be_letters(outline) {
            let place = atomicAdd(&outlined, 1);
            if place < THREADS / 2 {
                outlines[place] = outline;
            } else {
                store_letters(outline);
            }
        }
    }
    workgroupBarrier();
    if index < min(atomicLoad(&outlined), THREADS / 2) {
        store_letters(outlines[index]);
    }
}
