// The last step of every mode: restore the fovea from `source` and `light`, and encode `output`.

fn finish(pixel: vec2i, r: f32, seen: vec3f) {
    var value: vec3f;
    if r >= 2.0 * view.fovea {
        value = encode(seen);
    } else if r > view.fovea {
        let sharp = textureLoad(light, pixel, 0).rgb;
        value = encode(mix(sharp, seen, smoothstep(view.fovea, 2.0 * view.fovea, r)));
    } else {
        value = textureLoad(source, pixel, 0).rgb;
    }
    textureStore(output, pixel, vec4f(value, 1.0));
}
