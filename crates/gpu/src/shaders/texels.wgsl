// Reading and writing textures. Part of every shader.

// The pixels from `start` up to `end`.
struct Area {
    start: vec2i,
    end: vec2i,
}

fn centre(pixel: vec2i) -> vec2f {
    return vec2f(pixel) + 0.5;
}

// Where a window (window.rs) holds a pixel.
fn wrapped(pixel: vec2i, wrap: i32) -> vec2i {
    return pixel - ((wrap & 511) << 6) * (((pixel >> vec2u(6)) * (wrap >> 9)) >> vec2u(16));
}

// Repeats the edges.
fn texel(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    return textureLoad(image, clamp(pixel, vec2i(0), vec2i(textureDimensions(image)) - 1), 0);
}

// `place` is in the image's own pixels.
fn interpolated(image: texture_2d<f32>, place: vec2f) -> vec4f {
    return textureSampleLevel(image, bilinear, place / vec2f(textureDimensions(image)), 0.0);
}

// As `interpolated`, for an image the size of a pyramid level. Asking a texture for its size is a
// round trip to the texture unit, which busy shaders cannot afford.
fn at_level(image: texture_2d<f32>, level: u32, place: vec2f) -> vec4f {
    return textureSampleLevel(image, bilinear, place / ceil(view.size / f32(1u << level)), 0.0);
}

// Pixel `part` (0 to 3) of a thread's four in a 32x32 block. Four a thread lets their texture reads overlap.
fn quarter(group: vec3u, local: vec3u, part: u32) -> vec2i {
    return area.start + vec2i(32 * group.xy + local.xy + 16 * vec2u(part & 1, part >> 1));
}

// To `select` one component of a vector. DirectX's FXC compiler cannot write to one by a variable index.
fn only(index: i32) -> vec4<bool> {
    return vec4i(0, 1, 2, 3) == vec4i(index);
}

// Rounds to the working format. Some GPUs cut half floats towards zero when they store them,
// which would darken each level a little more than the last.
fn rounded(value: vec4f) -> vec4f {
    if HALF_FLOATS {
        return bitcast<vec4f>((bitcast<vec4u>(value) + 0x1000u) & vec4u(0xffffe000u));
    }
    return value;
}

// The 3x3 binomial mean.
fn binomial(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    let corner = vec2f(pixel);
    let upper = interpolated(image, corner) + interpolated(image, corner + vec2f(1.0, 0.0));
    return 0.25 * (upper + interpolated(image, corner + vec2f(0.0, 1.0)) + interpolated(image, corner + 1.0));
}

// From 0 at the first of `ends` smoothly to 1 at the second.
fn rise(ends: vec2f, value: f32) -> f32 {
    return smoothstep(ends.x, ends.y, value);
}
