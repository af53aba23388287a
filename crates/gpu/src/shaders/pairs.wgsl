// Two marks that are each other's `favourites` change places in the twin. Fills `boxes`, and each mark
// of a pair claims the pair's rows, over its own columns and the gap.

fn make(at: vec2i) {
    let cell = cell_number(at);
    if cells[cell] == 0 {
        return;
    }
    let mark = unpacked_mark(cells[cell], at);
    let other = favourites[cell];
    var pair = Mark();
    if other != NO_CELL && favourites[other] == cell {
        let partner = mark_in(other);
        pair = joined(mark, partner);
        var room = pair;
        room.corner.x += select(partner.sides.x, 0, mark.corner.x == pair.corner.x);
        room.sides.x -= partner.sides.x;
        claim_room(cell, mark.sides, room);
    }
    boxes[cell] = vec4u(packed_box(mark), packed_box(pair));
}
