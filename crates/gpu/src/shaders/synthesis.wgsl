// Texture synthesis: the picture with its own `detail` exchanged for that of other places, then faded.

struct Stage {
    // Pixels in one of the top level; 0 when colour does not fade.
    surround_scale: f32,
    level: u32,
}

// What a sheet does over 2x2 pixels, which always lie in one of its tiles.
struct Tile {
    offset: vec2i,
    // The tile's middle, and one over its half-width, in pixels.
    middle: vec2f,
    per_pixel: f32,
    // Falls to zero where the sheet changes level. Sheets change level in turn, so three always
    // cover for the fourth.
    window: f32,
}

fn tile_at(sheet: i32, wanted_level: f32, place: vec2f) -> Tile {
    let staggered = wanted_level + (f32(sheet) + 0.5) / SHEETS;
    let level = floor(staggered);
    let side = f32(1u << u32(level));
    let parity = vec2f(vec2i(sheet & 1, sheet >> 1));
    let middle = 2.0 * floor(0.5 * (place / side - 0.5 - parity) + 0.5) + parity;
    let window = min(min(fract(staggered), 1.0 - fract(staggered)) * 2.0 * SHEETS, 1.0);

    let bits = scramble(vec4u(key(middle + floor(view.origin / side), level)));
    let random = signed_share(bits << vec4u(0, 12, 0, 0)).xy;
    let longer = max(max(abs(random.x), abs(random.y)), 1e-6);
    let shift = random * mix(OFFSET.x, OFFSET.y, longer) / longer * side;
    let offset = floor(restrain(freedom_at((middle + 0.5) * side, level), shift) + 0.5);
    return Tile(vec2i(offset), (middle + 0.5) * side, 1.0 / side, window);
}

// What to add to the pixel.
fn exchange(pixel: vec2i, tiles: ptr<function, array<Tile, SHEETS>>, amount_here: f32) -> vec3f {
    let own = textureLoad(detail, pixel, 0);
    let busy = rise(BLANK, amount_here);
    // The sums of the weights to the powers 1 to 4 and 6, and of each detail's difference from the
    // pixel's own, by weight and by weight cubed.
    var powers = pow(vec4f(OWN_WEIGHT), vec4f(1.0, 2.0, 3.0, 4.0));
    var sixths = pow(OWN_WEIGHT, 6.0);
    var soft = vec3f(0.0);
    var sharp = vec3f(0.0);
    for (var sheet = 0; sheet < SHEETS; sheet++) {
        let tile = tiles[sheet];
        let tent = 1.0 - abs(centre(pixel) - tile.middle) * tile.per_pixel;
        let other = textureLoad(detail, clamp(pixel + tile.offset, vec2i(0), area.end - 1), 0);
        let unlike = (other.w - own.w) / (amount_here * TOLERANCE);
        let weight = busy * tile.window * tent.x * tent.y / (1.0 + unlike * unlike);
        let cube = weight * weight * weight;
        let lighter = (own.w + 1e-3) / (other.w + 1e-3);
        let change = other.rgb * min(lighter * sqrt(lighter), MOST_BOOST) - own.rgb;
        powers += vec4f(weight, weight * weight, cube, cube * weight);
        sixths += cube * cube;
        soft += weight * change;
        sharp += cube * change;
    }
    let soft_square = powers.y / (powers.x * powers.x);
    let lead = powers.w / (powers.x * powers.z) - soft_square;
    let gap = max(sixths / (powers.z * powers.z) - soft_square - 2.0 * lead, 1e-5);
    let reach = (sqrt(lead * lead + gap * max(1.0 - soft_square, 0.0)) - lead) / gap;
    let strong = rise(STRONG_DETAIL, amount_here / (own.w + 1e-3));
    return mix(soft / powers.x, sharp / powers.z, mix(min(reach, MOST_REACH), 1.0, strong));
}

// The tiles of a workgroup's 8x8 quads. Each thread works one out, and four pixels use it.
var<workgroup> quad_tiles: array<array<Tile, SHEETS>, 64>;

@compute @workgroup_size(16, 16)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let quad = thread & 63;
    let sheet = thread >> 6;
    let place = vec2f(16 * group.xy + 2 * vec2u(quad & 7, quad >> 3) + 1);
    quad_tiles[quad][sheet] = tile_at(i32(sheet), look_up(0, eccentricity(place)).x, place);
    workgroupBarrier();

    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        var tiles = quad_tiles[local.x / 2 + 8 * (local.y / 2)];
        var seen = textureLoad(light, pixel, 0).rgb;
        let amount_here = at_level(amount, FIRST_LEVEL, centre(pixel) / f32(1 << FIRST_LEVEL)).x;
        if amount_here > BLANK.x {
            seen += exchange(pixel, &tiles, amount_here);
        }
        finish(pixel, eccentricity(centre(pixel)), fade(pixel, seen, at_level(fading, 2, centre(pixel) / 4.0)));
    }
}
