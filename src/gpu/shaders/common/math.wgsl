const PI = 3.14159265;
/// Stands in for infinity, which WGSL lets a compiler assume never occurs.
const FARTHEST = 1e37f;

/// Unlike `normalize`, it leaves the zero vector zero.
fn normalized(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(dot(vector, vector) + 1e-36);
}

fn squared(value: f32) -> f32 {
  return value * value;
}

fn brightest(color: vec3f) -> f32 {
  return max(color.r, max(color.g, color.b));
}

/// 1 or -1, and never 0.
fn signOf(value: f32) -> f32 {
  return select(1.0, -1.0, value < 0);
}

fn toLinear(srgb: vec3f) -> vec3f {
  return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn toSrgb(light: vec3f) -> vec3f {
  return select(1.055 * pow(light, vec3f(1 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
