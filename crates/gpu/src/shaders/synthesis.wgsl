// Texture synthesis: the picture with its own `detail` exchanged for that of other places, then faded.
//
// Each of the SHEETS sheets tiles the picture, and gives each tile a random offset. A pixel's new detail
// is a mean of those that the sheets' offsets lead to. `detail` holds the light that the bands removed,
// and in w the lightness that is left.

struct Stage {
    // The width of a top-level pixel, in pixels of the picture; 0 when colour does not fade.
    surround_scale: f32,
    level: u32,
}

// One sheet's tile over a quad of 2x2 pixels, which never straddles two tiles.
struct Tile {
    // To the pixel whose detail is taken.
    offset: vec2i,
    // The tile's middle, and one over its half-width, in pixels. Its weight falls from there to its edges.
    middle: vec2f,
    per_pixel: f32,
    // Falls to zero where the sheet changes level, so that the change does not show.
    window: f32,
}

// The sums of the sheets' weights to these powers.
struct Powers {
    firsts: f32,
    squares: f32,
    cubes: f32,
    fourths: f32,
    sixths: f32,
}

// A tile is two cells of a level wide. `wanted_level` is the one whose cells suit this eccentricity.
fn tile_at(sheet: i32, wanted_level: f32, place: vec2f) -> Tile {
    // Sheets change level at staggered eccentricities, so that while one fades the others have weight.
    let staggered = wanted_level + (f32(sheet) + 0.5) / SHEETS;
    let level = floor(staggered);
    let window = min(min(fract(staggered), 1.0 - fract(staggered)) * 2.0 * SHEETS, 1.0);
    // Each sheet's tiles are centred on every second cell, and the four sheets take the four parities.
    let side = f32(1u << u32(level));
    let parity = vec2f(vec2i(sheet & 1, sheet >> 1));
    let middle_cell = 2.0 * floor(0.5 * (place / side - 0.5 - parity) + 0.5) + parity;
    let middle = (middle_cell + 0.5) * side;
    let offset = restrain(freedom_at(middle, level), random_offset(middle_cell + floor(view.origin / side), level) * side);
    return Tile(vec2i(floor(offset + 0.5)), middle, 1.0 / side, window);
}

// In cells. Its longer component lies within OFFSET, so that it never leads back to the same detail.
fn random_offset(cell: vec2f, level: f32) -> vec2f {
    let bits = scramble(vec4u(key(cell, level)));
    let random = signed_share(bits << vec4u(0, Y_BITS_LOWER, 0, 0)).xy;
    let longer = max(max(abs(random.x), abs(random.y)), 1e-6);
    return random * mix(OFFSET.x, OFFSET.y, longer) / longer;
}

fn with_weight(sums: Powers, weight: f32) -> Powers {
    let cube = weight * weight * weight;
    return Powers(sums.firsts + weight, sums.squares + weight * weight, sums.cubes + cube, sums.fourths + cube * weight, sums.sixths + cube * cube);
}

// With `a` the soft mean's weights and `b` the sharp one's, the `t` at which |a + t (b - a)| is 1.
// That is the root of gap t² + 2 lead t + |a|² - 1, where `lead` is a·(b - a) and `gap` is |b - a|².
fn energy_keeping_reach(sums: Powers) -> f32 {
    let soft_square = sums.squares / (sums.firsts * sums.firsts);
    let lead = sums.fourths / (sums.firsts * sums.cubes) - soft_square;
    let gap = max(sums.sixths / (sums.cubes * sums.cubes) - soft_square - 2.0 * lead, LEAST_GAP);
    return (sqrt(lead * lead + gap * max(1.0 - soft_square, 0.0)) - lead) / gap;
}

// The light to add to a pixel that has `amount_here` of detail.
fn exchange(pixel: vec2i, tiles: ptr<function, array<Tile, SHEETS>>, amount_here: f32) -> vec3f {
    let own = textureLoad(detail, pixel, 0);
    let busy = rise(BLANK, amount_here);
    var sums = with_weight(Powers(), OWN_WEIGHT);
    // Each sheet's detail less the pixel's own, summed by weight and by weight cubed.
    var soft = vec3f(0.0);
    var sharp = vec3f(0.0);
    for (var sheet = 0; sheet < SHEETS; sheet++) {
        let tile = tiles[sheet];
        let tent = 1.0 - abs(centre(pixel) - tile.middle) * tile.per_pixel;
        let other = textureLoad(detail, clamp(pixel + tile.offset, vec2i(0), area.end - 1), 0);
        let unlike = (other.w - own.w) / (amount_here * TOLERANCE);
        let weight = busy * tile.window * tent.x * tent.y / (1.0 + unlike * unlike);
        let lighter = (own.w + DARKEST) / (other.w + DARKEST);
        let change = other.rgb * min(lighter * sqrt(lighter), MOST_BOOST) - own.rgb;
        sums = with_weight(sums, weight);
        soft += weight * change;
        sharp += weight * weight * weight * change;
    }
    let strong = rise(STRONG_DETAIL, amount_here / (own.w + DARKEST));
    let reach = mix(min(energy_keeping_reach(sums), MOST_REACH), 1.0, strong);
    return mix(soft / sums.firsts, sharp / sums.cubes, reach);
}

// A workgroup covers 8x8 quads with four sheets each, so each of its 256 threads works out one tile.
const QUADS = 8u;
var<workgroup> quad_tiles: array<array<Tile, SHEETS>, QUADS * QUADS>;

@compute @workgroup_size(16, 16)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let quad = thread % (QUADS * QUADS);
    let sheet = thread / (QUADS * QUADS);
    let quad_centre = vec2f(2 * (QUADS * group.xy + vec2u(quad % QUADS, quad / QUADS)) + 1);
    quad_tiles[quad][sheet] = tile_at(i32(sheet), look_up(0, eccentricity(quad_centre)).x, quad_centre);
    workgroupBarrier();

    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        var tiles = quad_tiles[local.x / 2 + QUADS * (local.y / 2)];
        var seen = textureLoad(light, pixel, 0).rgb;
        let amount_here = at_level(amount, FIRST_LEVEL, centre(pixel) / f32(1 << FIRST_LEVEL)).x;
        let r = eccentricity(centre(pixel));
        var share = 1.0;
        if HAS_LOSS {
            share = look_up(0, r).y / field_factor(centre(pixel), r);
            seen -= (1.0 - share) * textureLoad(detail, pixel, 0).rgb;
        }
        if amount_here > BLANK.x {
            seen += share * exchange(pixel, &tiles, amount_here);
        }
        // Level 1 keeps its fading sums at level 2.
        finish(pixel, r, fade(pixel, seen, at_level(fading, 2, centre(pixel) / 4.0)));
    }
}
