// Adds a level's layers, weighted by `gains`, to `next_seen`.

fn collapse(pixel: vec2i) -> vec3f {
    var sum = handed(next_seen, pixel).rgb;
    var left = handed(gains, pixel);
    if all(left == vec4f(0.0)) {
        return sum;
    }
    var coarse = enlarged(next_base, pixel).rgb;
    for (var layer = LAYERS - 1; layer >= 0; layer--) {
        if any(left != vec4f(0.0)) {
            let fine = gaussian(layer, pixel);
            sum += left[layer] * (fine - coarse);
            left = select(left, vec4f(0.0), only(layer));
            coarse = fine;
        }
    }
    return sum;
}
