// The layers of one level. Layer i is Gaussian i minus the next, or for the last, minus
// `next_base` enlarged. Their number, LAYERS, is a constant so that loops unroll.

struct Stage {
    // From this eccentricity on, each layer and all finer ones have no weight.
    reach: vec4f,
    // Of the Gaussians, which are windows (window.rs).
    wraps: vec4i,
    level: u32,
    // The width of a top-level pixel, in pixels of this level; 0 when colour does not fade.
    surround_scale: f32,
    is_highest: u32,
    // Whether the tables hold each channel's rise in threshold, or the share that it keeps.
    thresholds: u32,
    // One over the size of a texture that holds only the fine window.
    per_fine_texel: vec2f,
}

fn gaussian(layer: i32, pixel: vec2i) -> vec3f {
    let at = wrapped(pixel, stage.wraps[layer]);
    switch layer {
        case 0: { return textureLoad(gaussian_0, at, 0).rgb; }
        case 1: { return textureLoad(gaussian_1, at, 0).rgb; }
        case 2: { return textureLoad(gaussian_2, at, 0).rgb; }
        default: { return textureLoad(gaussian_3, at, 0).rgb; }
    }
}

// A pixel of this level, from an image of the next.
fn enlarged(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    return at_level(image, stage.level + 1, 0.5 * centre(pixel));
}

// Where a texture that holds only the fine window starts, in pixels of level 1.
fn fine_corner() -> vec2i {
    return view.fine_window.start / 2 - FINE_MARGIN;
}

// As `enlarged`, for the gains, the fading sums and what is seen. With IN_FINE_WINDOW, they are such textures.
fn handed(image: texture_2d<f32>, pixel: vec2i) -> vec4f {
    if !IN_FINE_WINDOW {
        return enlarged(image, pixel);
    }
    let place = clamp(0.5 * centre(pixel), vec2f(0.5), ceil(0.5 * view.size) - 0.5);
    return textureSampleLevel(image, bilinear, (place - vec2f(fine_corner())) * stage.per_fine_texel, 0.0);
}

// Where those hold a cell.
fn held(cell: vec2i) -> vec2i {
    return select(cell, cell - fine_corner(), IN_FINE_WINDOW);
}
