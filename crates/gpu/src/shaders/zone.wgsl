// What one gaze makes of each mark. Fills `jumbled` with the share of it that is shown as its twin.

fn make(at: vec2i) {
    let cell = cell_number(at);
    if cells[cell] == 0 {
        return;
    }
    let mark = unpacked_mark(cells[cell], at);
    let before = jumbled[cell];
    let own_boxes = boxes[cell];
    let scale = f32(1u << stage.level);
    let to_degrees = scale * view.degrees_per_pixel;
    let place = vec2f(doubled_centre(mark)) * scale / 2.0;
    let r = eccentricity(place);
    let away = select(normalize(place - view.gaze), vec2f(1.0, 0.0), all(place == view.gaze));
    let bouma = dot(away * away, select(vec2f(BOUMA_LEFT, BOUMA_ABOVE), vec2f(BOUMA_RIGHT, BOUMA_BELOW), away > vec2f(0.0)));
    let critical = bouma * (r + ZONE_OFFSET);

    let smallest = ACUITY_AT_GAZE + stage.acuity_slope * r;
    let large_enough = rise(ACUITY_EDGE, size_of(mark) * to_degrees / smallest);
    let listed = select(vec4u(NO_CELL), neighbours[cell], large_enough > 0.0);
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
    var share = 1.0 - (1.0 - rise(CAPACITY, load)) * large_enough;
    if stage.spared > 0.0 {
        share *= smoothstep(stage.spared, 2.0 * stage.spared, r);
    }
    if share != before {
        jumbled[cell] = share;
        note_change(unpacked_box(select(own_boxes.xy, own_boxes.zw, own_boxes.z >= 1 << 16)));
    }
}

// For all that a mark with this box, or this pair's, may claim.
fn note_change(room: Mark) {
    let level = vec2u(stage.level);
    let first = square_of((room.corner - MARK_MARGIN - 1) << level);
    let last = square_of((room.corner + room.sides + MARK_MARGIN + 1) << level);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            atomicStore(&changed[square_number(vec2i(x, y))], view.frame);
        }
    }
}
