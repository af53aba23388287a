// A measured field. Its map is in `tables` from LOSS_MAP on, or that is 0 and there is none.

// How many times higher thresholds are at a place, whose eccentricity is `r`.
fn field_factor(place: vec2f, r: f32) -> f32 {
    if LOSS_MAP == 0 {
        return 1.0;
    }
    let away = (place - view.gaze) * vec2f(1.0, -1.0);
    let roots = sign(away) * sqrt(abs(away) * r / (max(length(away), 1e-6) * FIELD_EDGE));
    let at = clamp((roots + 1.0) * (MAP_CELLS / 2), vec2f(0.0), vec2f(MAP_END));
    let corners = tables[LOSS_MAP + u32(at.y) * MAP_CELLS + u32(at.x)];
    let rows = mix(corners.xz, corners.yw, fract(at.x));
    return mix(rows.x, rows.y, fract(at.y));
}
