// The layers of one level. Layer i is Gaussian i minus the next, or for the last, minus
// `next_base` enlarged. Their number, LAYERS, is a constant so that loops unroll.

struct Stage {
    // From this eccentricity on, each layer and all finer ones have no weight.
    reach: vec4f,
    // Of the Gaussians, which are windows (window.rs).
    masks: vec4i,
    level: u32,
    // The width of a top-level pixel, in pixels of this level; 0 when colour does not fade.
    surround_scale: f32,
    is_highest: u32,
    // Whether the tables hold each channel's rise in threshold, or the share that it keeps.
    thresholds: u32,
}

fn gaussian(layer: i32, pixel: vec2i) -> vec3f {
    let at = pixel & vec2i(stage.masks[layer]);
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
