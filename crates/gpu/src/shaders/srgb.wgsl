// Between stored sRGB values and linear light (IEC 61966-2-1).

fn decode(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value <= vec3f(0.04045));
}

fn encode(unclamped: vec3f) -> vec3f {
    let value = saturate(unclamped);
    return select(1.055 * pow(value, vec3f(1.0 / 2.4)) - 0.055, value * 12.92, value <= vec3f(0.0031308));
}
