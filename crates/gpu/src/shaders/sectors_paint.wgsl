// Shows each pixel's entry in `means`.

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < area.end) {
        let r = eccentricity(centre(pixel));
        finish(pixel, r, means[cell_at(centre(pixel), r)].rgb);
    }
}
