// Makes `moved`, a window (window.rs) on level 0 or 1: `base`, with each mark's `jumbled` share of its
// `twin` mixed in. From one gaze to the next few marks change, so level 1 is kept where `changed` allows.

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if stage.chosen_level == 1 && changed[square_number(square_of(2 * (area.start + vec2i(32 * group.xy))))] < view.stale_from {
        return;
    }
    var claim: array<u32, 4>;
    var seen: array<vec4f, 4>;
    for (var part = 0u; part < 4; part++) {
        let pixel = min(quarter(group, local, part), area.end - 1);
        claim[part] = claims[claim_number(pixel >> vec2u(stage.level + 1 - stage.chosen_level))];
        seen[part] = textureLoad(base, pixel, 0);
    }
    for (var part = 0u; part < 4; part++) {
        let pixel = min(quarter(group, local, part), area.end - 1);
        if claim[part] != 0 {
            seen[part] = mix(seen[part], textureLoad(twin, pixel, 0), jumbled[claimant(claim[part])]);
        }
    }
    for (var part = 0u; part < 4; part++) {
        let pixel = quarter(group, local, part);
        if all(pixel < area.end) && (stage.chosen_level == 1 || pixel_eccentricity(pixel, 0) < stage.chosen_radius) {
            textureStore(moved, wrapped(pixel, stage.chosen_wrap), rounded(seen[part]));
        }
    }
}
