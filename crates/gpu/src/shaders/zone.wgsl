// What one gaze makes of each mark. Fills `jumbled` with the share of it that is shown as its twin.

fn make(at: vec2i) {
    let cell = cell_number(at);
    if cells[cell] == 0 {
        return;
    }
    let mark = unpacked_mark(cells[cell], at);
    let scale = f32(1u << stage.level);
    let to_degrees = scale * view.degrees_per_pixel;
    let place = vec2f(doubled_centre(mark)) * scale / 2.0;
    let r = eccentricity(place);
    let away = select(normalize(place - view.gaze), vec2f(1.0, 0.0), all(place == view.gaze));
    let bouma = dot(away * away, select(vec2f(BOUMA_LEFT, BOUMA_ABOVE), vec2f(BOUMA_RIGHT, BOUMA_BELOW), away > vec2f(0.0)));
    let critical = bouma * (r + ZONE_OFFSET);

    let listed = neighbours[cell];
    var load = 1.0;
    for (var index = 0; index < NEIGHBOURS; index++) {
        if listed[index] != NO_CELL {
            let other = mark_in(listed[index]);
            let offset = vec2f(doubled_centre(other) - doubled_centre(mark)) * to_degrees / 2.0;
            let outwards = dot(offset, away);
            let aside = (offset.y * away.x - offset.x * away.y) / SIDE_REACH;
            let along = outwards / select(INNER_REACH, OUTER_REACH, outwards > 0.0);
            let larger = size_of(other) / size_of(mark);
            load += (1.0 - rise(ZONE_EDGE, length(vec2f(along, aside)) / critical))
                * rise(SMALLER_NEIGHBOUR, larger)
                * (1.0 - rise(LARGER_NEIGHBOUR, larger))
                * rise(FAINTER_NEIGHBOUR, f32(other.step) / f32(mark.step));
        }
    }
    let smallest = ACUITY_AT_GAZE + stage.acuity_slope * r;
    jumbled[cell] = 1.0 - (1.0 - rise(CAPACITY, load)) * rise(ACUITY_EDGE, size_of(mark) * to_degrees / smallest);
    if stage.spared > 0.0 {
        jumbled[cell] *= smoothstep(stage.spared, 2.0 * stage.spared, r);
    }
}
