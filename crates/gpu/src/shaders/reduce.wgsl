// Halves `source` into `result` with a separable Gaussian. Each thread filters down one column, and the
// columns meet in workgroup memory. COUNT, the number of taps, is a constant so that the loops unroll.

struct Stage {
    // In x.
    taps: array<vec4f, MAX_TAPS>,
    // The last pixel of `source`.
    last: vec2i,
}

const BLOCK = vec2i(56, 4);
const THREADS = 128;
const_assert 2 * BLOCK.x + MAX_TAPS <= THREADS;

// Even columns and odd ones apart, so that neighbouring threads read neighbouring entries.
var<workgroup> columns: array<array<array<vec4f, THREADS / 2>, 2>, BLOCK.y>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let corner = area.start + vec2i(group.xy) * BLOCK;
    let first = 2 * corner + vec2i(i32(thread), 0) - (COUNT - 1) / 2;
    let has_work = is_stale(2 * corner - (COUNT - 1) / 2, 2 * (corner + BLOCK) - 1 + (COUNT - 1) / 2);
    if has_work {
        var values: array<vec4f, 2 * BLOCK.y - 2 + COUNT>;
        for (var row = 0; row < 2 * BLOCK.y - 2 + COUNT; row++) {
            values[row] = textureLoad(source, clamp(first + vec2i(0, row), vec2i(0), stage.last), 0);
        }
        for (var row = 0; row < BLOCK.y; row++) {
            var sum = vec4f(0.0);
            for (var tap = 0; tap < COUNT; tap++) {
                sum += stage.taps[tap].x * values[2 * row + tap];
            }
            columns[row][thread & 1][thread >> 1] = sum;
        }
    }
    workgroupBarrier();
    for (var row = 0; row < BLOCK.y; row += 2) {
        let at = vec2i(vec2u(thread % (THREADS / 2), thread / (THREADS / 2))) + vec2i(0, row);
        if has_work && at.x < BLOCK.x && all(corner + at < area.end) {
            var sum = vec4f(0.0);
            for (var tap = 0; tap < COUNT; tap++) {
                sum += stage.taps[tap].x * columns[at.y][tap % 2][at.x + tap / 2];
            }
            textureStore(result, corner + at, rounded(sum));
        }
    }
}
