// Fills the viewport with a picture, texel for pixel, or with one colour.

@group(0) @binding(0) var picture: texture_2d<f32>;

// Of a strip of two triangles, from 0 at the top left to 1.
fn corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn clip_position(vertex: u32) -> vec4f {
    return vec4f((2.0 * corner(vertex) - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

struct PicturePoint {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
}

@vertex
fn picture_vertex(@builtin(vertex_index) vertex: u32) -> PicturePoint {
    return PicturePoint(clip_position(vertex), corner(vertex) * vec2f(textureDimensions(picture)));
}

@fragment
fn picture_fragment(point: PicturePoint) -> @location(0) vec4f {
    return vec4f(textureLoad(picture, vec2i(point.texel), 0).rgb, 1.0);
}

struct ColourPoint {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) colour: vec3f,
}

// The instance's number is the colour, with red in its lowest byte, which saves a buffer.
@vertex
fn colour_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) rgb: u32) -> ColourPoint {
    let bytes = (vec3u(rgb) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    return ColourPoint(clip_position(vertex), vec3f(bytes) / 255.0);
}

@fragment
fn colour_fragment(point: ColourPoint) -> @location(0) vec4f {
    return vec4f(point.colour, 1.0);
}
