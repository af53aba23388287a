// Texture synthesis: the picture with its own `detail` exchanged for that of other places, then faded.

struct Stage {
    // Pixels in one of the top level; 0 when colour does not fade.
    surround_scale: f32,
}

// The offset in pixels; then a window that falls to zero at the tile's edges, and where the sheet
// changes level. Sheets change level in turn, so three always cover for the fourth.
fn offset(sheet: i32, wanted_level: f32, place: vec2f) -> vec3f {
    let staggered = wanted_level + (f32(sheet) + 0.5) / SHEETS;
    let level = floor(staggered);
    let side = f32(1u << u32(level));
    let cells = place / side - 0.5;
    let parity = vec2f(vec2i(sheet & 1, sheet >> 1));
    let middle = 2.0 * floor(0.5 * (cells - parity) + 0.5) + parity;
    let tent = 1.0 - abs(cells - middle);
    let window = min(min(fract(staggered), 1.0 - fract(staggered)) * 2.0 * SHEETS, 1.0) * tent.x * tent.y;

    let bits = scramble(vec4u(key(middle + floor(view.origin / side), level)));
    let random = signed_share(bits << vec4u(0, 12, 0, 0)).xy;
    let longer = max(max(abs(random.x), abs(random.y)), 1e-6);
    let shift = random * mix(OFFSET.x, OFFSET.y, longer) / longer * side;
    return vec3f(floor(restrain(freedom_at((middle + 0.5) * side, level), shift) + 0.5), window);
}

// What to add to the pixel.
fn exchange(pixel: vec2i, r: f32, amount_here: f32) -> vec3f {
    let own = textureLoad(detail, pixel, 0);
    let level = look_up(0, r).x;
    let busy = rise(BLANK, amount_here);
    // The sums of the weights to the powers 1 to 4 and 6, and of each detail's difference from the
    // pixel's own, by weight and by weight cubed.
    var powers = pow(vec4f(OWN_WEIGHT), vec4f(1.0, 2.0, 3.0, 4.0));
    var sixths = pow(OWN_WEIGHT, 6.0);
    var soft = vec3f(0.0);
    var sharp = vec3f(0.0);
    for (var sheet = 0; sheet < SHEETS; sheet++) {
        let moved = offset(sheet, level, centre(pixel));
        let other = textureLoad(detail, clamp(pixel + vec2i(moved.xy), vec2i(0), area.end - 1), 0);
        let unlike = (other.w - own.w) / (amount_here * TOLERANCE);
        let weight = busy * moved.z / (1.0 + unlike * unlike);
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

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    let r = eccentricity(centre(pixel));
    var seen = textureLoad(light, pixel, 0).rgb;
    let amount_here = at_level(amount, FIRST_LEVEL, centre(pixel) / f32(1 << FIRST_LEVEL)).x;
    if amount_here > BLANK.x {
        seen += exchange(pixel, r, amount_here);
    }
    finish(pixel, r, fade(pixel, seen, at_level(fading, 2, centre(pixel) / 4.0)));
}
