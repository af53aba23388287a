// Makes `displaced` at level 0 or 1: the picture looked up where `field` says, with a footprint that
// follows the displacement. `base_0` is the picture and the others its Gaussians.

struct Stage {
    level: u32,
    jacobian: u32,
    // The last base that exists.
    last: u32,
    // Of `displaced`, which is a window (window.rs).
    radius: f32,
    wrap: i32,
}

// `place` is in pixels of the picture.
fn base(level: u32, place: vec2f) -> vec3f {
    switch level {
        case 0u: { return at_level(base_0, 0, place).rgb; }
        case 1u: { return at_level(base_1, 1, place / 2.0).rgb; }
        case 2u: { return at_level(base_2, 2, place / 4.0).rgb; }
        case 3u: { return at_level(base_3, 3, place / 8.0).rgb; }
        default: { return at_level(base_4, 4, place / 16.0).rgb; }
    }
}

fn taps(level: u32, place: vec2f, step: vec2f) -> vec3f {
    return (base(level, place - step) + base(level, place) + base(level, place + step)) / FOOTPRINT_TAPS;
}

// The mean over the ellipse that one pixel covers, given the Jacobian's columns in pixels of the
// picture. The level fits the short axis, and the taps span the long one.
fn filtered(pixel: f32, place: vec2f, u: vec2f, v: vec2f) -> vec3f {
    let squares = u.xxy * u.xyy + v.xxy * v.xyy;
    let mean = 0.5 * (squares.x + squares.z);
    let lean = 0.5 * (squares.x - squares.z);
    let spread = length(vec2f(lean, squares.y));
    let long = sqrt(mean + spread);
    // Where the warp folds, the short axis is zero. The cell has a floor, or the long axis would alias.
    let cell = max(max(sqrt(max(mean - spread, 0.0)), long / MOST_ELONGATION), max(min(long, pixel), 1.0));
    let cosine = lean / max(spread, 1e-9);
    let direction = sqrt(saturate(0.5 + vec2f(0.5, -0.5) * cosine)) * vec2f(1.0, select(1.0, -1.0, squares.y < 0.0));
    let step = direction * max(long - cell, 0.0) / (FOOTPRINT_TAPS - 1.0);
    let level = min(log2(cell), f32(stage.last));
    let finer = taps(u32(level), place, step);
    if fract(level) == 0.0 {
        return finer;
    }
    return mix(finer, taps(u32(level) + 1, place, step), fract(level));
}

fn shift_at(place: vec2f) -> vec2f {
    return at_level(field, 1, place / 2.0).xy;
}

fn make(at: vec2i) {
    let pixel = f32(1u << stage.level);
    let place = centre(at) * pixel;
    if stage.level == 0 && eccentricity(place) >= stage.radius {
        return;
    }
    let shift = shift_at(place);
    var light: vec3f;
    if max(abs(shift.x), abs(shift.y)) <= LEAST_SHIFT {
        light = base(stage.level, place);
    } else if stage.jacobian == 0 {
        light = base(stage.level, place + shift);
    } else {
        let across = vec2f(pixel, 0.0);
        let u = across + 0.5 * (shift_at(place + across) - shift_at(place - across));
        let v = across.yx + 0.5 * (shift_at(place + across.yx) - shift_at(place - across.yx));
        light = filtered(pixel, place + shift, u, v);
    }
    textureStore(displaced, wrapped(at, stage.wrap), rounded(vec4f(light, 1.0)));
}
