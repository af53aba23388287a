// Reading `freedom`, whose first MIP level is the picture's FIRST_LEVEL.

// `place` is in pixels of the picture.
fn freedom_at(place: vec2f, level: f32) -> vec4f {
    let size = vec2f(textureDimensions(freedom) << vec2u(FIRST_LEVEL));
    return textureSampleLevel(freedom, bilinear, place / size, level - FIRST_LEVEL);
}

// Scales a displacement by the matrix in a texel.
fn restrain(matrix: vec4f, shift: vec2f) -> vec2f {
    return matrix.yw * shift + matrix.z * shift.yx;
}
