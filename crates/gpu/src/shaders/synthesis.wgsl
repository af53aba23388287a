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
    var weights = OWN_WEIGHT;
    var squares = OWN_WEIGHT * OWN_WEIGHT;
    // Of each detail's difference from the pixel's own: the sum, and green's sum of squares.
    var sum = vec4f(0.0);
    for (var sheet = 0; sheet < SHEETS; sheet++) {
        let moved = offset(sheet, level, centre(pixel));
        let other = texel(detail, pixel + vec2i(moved.xy));
        let unlike = (other.w - own.w) / (amount_here * TOLERANCE);
        let root = busy * moved.z / (1.0 + unlike * unlike);
        let weight = root * root * root;
        let lighter = (own.w + 1e-3) / (other.w + 1e-3);
        let change = other.rgb * min(lighter * sqrt(lighter), MOST_BOOST) - own.rgb;
        weights += weight;
        squares += weight * weight;
        sum += weight * vec4f(change, change.g * change.g);
    }
    let change = sum / weights;
    let mean = own.rgb + change.rgb;
    let variance = max(change.w - change.g * change.g, 0.0);
    let agreeing = sqrt(1.0 + DISAGREEMENT * variance / (mean.g * mean.g + 1e-10));
    return mean * min(weights * inverseSqrt(squares), agreeing) - own.rgb;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= area.end) {
        return;
    }
    let r = eccentricity(centre(pixel));
    var seen = textureLoad(light, pixel, 0).rgb;
    let amount_here = interpolated(amount, centre(pixel) / f32(1 << FIRST_LEVEL)).x;
    if amount_here > BLANK.x {
        seen += exchange(pixel, r, amount_here);
    }
    finish(pixel, r, fade(pixel, seen, interpolated(fading, centre(pixel) / 4.0)));
}
