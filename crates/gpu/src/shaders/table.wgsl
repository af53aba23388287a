// Lookups in the model's tables. Reads `tables`.

fn look_up(table: i32, r: f32) -> vec4f {
    let position = min(sqrt(r * ROW_SCALE), f32(TABLE_ROWS - 1));
    let row = min(u32(position), TABLE_ROWS - 2);
    let index = u32(table) * TABLE_ROWS + row;
    return mix(tables[index], tables[index + 1], position - f32(row));
}
