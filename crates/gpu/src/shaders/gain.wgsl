// How much of each layer is seen, worked out at half its resolution.
//
// `gains` holds one gain per layer, for red, green and blue alike. What the two chromatic channels
// lose beyond that is added to `next_fading` to make `fading`: their contrast lost, then their
// contrast in all.

// Threads along a side. The outermost only supply energy to the others.
const SIDE = 16;

// A layer's mean square in each opponent channel, and the mean luminance, over 2x2 pixels.
var<workgroup> energy: array<array<vec4f, SIDE>, SIDE>;

// The 3x3 binomial mean.
fn pooled(at: vec2i) -> vec4f {
    var sum = vec4f(0.0);
    for (var y = -1; y <= 1; y++) {
        let row = at.y + y;
        sum += f32(2 - abs(y)) * (energy[row][at.x - 1] + 2.0 * energy[row][at.x] + energy[row][at.x + 1]);
    }
    return sum / 16.0;
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = area.start + vec2i(group.xy) * (SIDE - 2) - 1;
    let at = vec2i(local.xy);
    let cell = corner + at;
    let stores = all(at > vec2i(0)) && all(at < vec2i(SIDE - 1)) && all(cell < area.end);
    let scale = f32(2 << stage.level);
    let r = eccentricity(centre(cell) * scale);
    let half_diagonal = sqrt(0.5) * SIDE * scale * view.degrees_per_pixel;
    let nearest = eccentricity(vec2f(corner + SIDE / 2) * scale) - half_diagonal;

    var layer_gains = vec4f(0.0);
    // At the top, the sums to start from are already at the cells' resolution.
    var sums = at_level(next_fading, stage.level + 2 - stage.is_highest, centre(cell) * select(0.5, 1.0, stage.is_highest != 0));
    let last = (vec2i(view.size) - 1) >> vec2u(stage.level);
    var coarse: array<vec3f, 4>;
    for (var layer = stage.count - 1; layer >= 0 && nearest < stage.reach[layer]; layer--) {
        var own = vec4f(0.0);
        for (var part = 0; part < 4; part++) {
            let pixel = min(2 * clamp(cell, vec2i(0), last / 2) + vec2i(part & 1, part >> 1), last);
            if layer == stage.count - 1 {
                coarse[part] = enlarged(next_base, pixel).rgb * TO_OPPONENT;
            }
            let fine = gaussian(layer, pixel) * TO_OPPONENT;
            own += vec4f((fine - coarse[part]) * (fine - coarse[part]), coarse[part].x);
            coarse[part] = fine;
        }
        energy[at.y][at.x] = own / 4.0;
        workgroupBarrier();
        if stores {
            let mean = pooled(at);
            let contrast = sqrt(mean.xyz) * AMPLITUDE_PER_RMS / (max(mean.w, 0.0) + GLARE);
            let row = look_up(layer, r);
            var kept = row.x * row.yzw;
            if stage.thresholds != 0 {
                let share = row.yzw / clamp(contrast, vec3f(1e-6), vec3f(FULL_CONTRAST));
                kept = row.x * sqrt(max(1.0 - share * share, vec3f(0.0)));
            }
            let carrier = max(kept.x, max(kept.y, kept.z));
            layer_gains[layer] = carrier;
            sums += vec4f(contrast.yz * (carrier - kept.yz), contrast.yz * carrier);
        }
        workgroupBarrier();
    }
    if stores {
        textureStore(gains, cell, rounded(layer_gains));
        textureStore(fading, cell, rounded(sums));
    }
}
