// A separable Gaussian from `source` to `result`, which are windows (window.rs).
// Along rows the sampler takes two taps at a time; the rows then meet in workgroup memory.

struct Stage {
    // x: a tap's weight. y and z: the weight and offset of a pair of taps.
    taps: array<vec4f, MAX_TAPS>,
    // One over the size of the source's texture.
    per_texel: vec2f,
    level: u32,
    // Of `result`.
    radius: f32,
    wrap: i32,
}

// COUNT, the number of taps, is a constant so that the loops unroll.
const LEAD = (COUNT - 1) / 2;

const WIDTH = 16;
const HEIGHT = 32;
// A thread makes this many pixels of a column, which share most of their rows.
const RUN_LENGTH = 4;
const THREAD_ROWS = HEIGHT / RUN_LENGTH;

var<workgroup> rows: array<array<vec4f, WIDTH>, HEIGHT + COUNT>;

// Repeats the level's edges.
fn source_at(place: vec2f) -> vec4f {
    if SOURCE_WRAPS {
        let within = clamp(place, vec2f(0.5), ceil(view.size / f32(1u << stage.level)) - 0.5);
        return textureSampleLevel(source, wrapping, within * stage.per_texel, 0.0);
    }
    return textureSampleLevel(source, bilinear, place * stage.per_texel, 0.0);
}

@compute @workgroup_size(WIDTH, THREAD_ROWS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = area.start + vec2i(group.xy) * vec2i(WIDTH, HEIGHT);
    let has_work = !RESULT_WRAPS || nearest_in(corner, vec2i(WIDTH, HEIGHT), stage.level) < stage.radius;
    let top = corner + vec2i(i32(local.x), 0);
    let first = centre(top - LEAD);
    if has_work {
        for (var step = 0; step < HEIGHT + COUNT - 1; step += THREAD_ROWS) {
            let row = step + i32(local.y);
            if row < HEIGHT + COUNT - 1 {
                var sum = vec4f(0.0);
                for (var pair = 0; 2 * pair < COUNT; pair++) {
                    let tap = stage.taps[pair];
                    sum += tap.y * source_at(first + vec2f(tap.z, f32(row)));
                }
                rows[row][local.x] = sum;
            }
        }
    }
    workgroupBarrier();
    if !has_work {
        return;
    }
    let start = RUN_LENGTH * i32(local.y);
    var values: array<vec4f, RUN_LENGTH + COUNT - 1>;
    for (var row = 0; row < RUN_LENGTH + COUNT - 1; row++) {
        values[row] = rows[start + row][local.x];
    }
    for (var row = 0; row < RUN_LENGTH; row++) {
        var sum = vec4f(0.0);
        for (var tap = 0; tap < COUNT; tap++) {
            sum += stage.taps[tap].x * values[row + tap];
        }
        let pixel = top + vec2i(0, start + row);
        if all(pixel < area.end) && (!RESULT_WRAPS || pixel_eccentricity(pixel, stage.level) < stage.radius) {
            textureStore(result, wrapped(pixel, stage.wrap), rounded(sum));
        }
    }
}
