// Makes `tensor` and `cover` at level 2, from `source`.

// How far a gradient is an edge, from its squares across and along the edge.
fn edge(across: f32, along: f32) -> f32 {
    return saturate((across - STRAIGHTNESS * along) / (FAINTEST_EDGE * FAINTEST_EDGE));
}

fn make(cell: vec2i) {
    let last = vec2i(view.size) - 1;
    var above: array<vec3f, 5>;
    for (var x = 0; x < 5; x++) {
        above[x] = textureLoad(source, min(4 * cell + vec2i(x, 0), last), 0).rgb;
    }
    var sums = vec4f(0.0);
    var upright: array<f32, 4>;
    var level = 0.0;
    for (var y = 1; y < 5; y++) {
        var below: array<vec3f, 5>;
        for (var x = 0; x < 5; x++) {
            below[x] = textureLoad(source, min(4 * cell + vec2i(x, y), last), 0).rgb;
        }
        var row = 0.0;
        for (var x = 0; x < 4; x++) {
            let falling = below[x + 1] - above[x];
            let rising = above[x + 1] - below[x];
            let across = falling + rising;
            let down = falling - rising;
            let squares = vec3f(dot(across, across), dot(across, down), dot(down, down)) / 12.0;
            sums += vec4f(squares * SQUARES, dot(above[x], vec3f(1.0 / 3.0)));
            upright[x] += edge(squares.x, squares.z);
            row += edge(squares.z, squares.x);
        }
        level = max(level, row);
        above = below;
    }
    let longest = vec2f(level, max(max(upright[0], upright[1]), max(upright[2], upright[3])));
    textureStore(tensor, cell, rounded(sums / 16.0));
    textureStore(cover, cell, rounded(vec4f(longest / 4.0, 0.0, 0.0)));
}
