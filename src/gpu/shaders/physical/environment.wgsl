// Light from far away. A direction is pushed onto an octahedron, whose lower half folds out to complete a square.

const SKY = Physical_environment;

fn isSkyUniform() -> bool {
  return !isSetAt(SKY + Environment_cellTotals);
}

/// |x| + |y| + |z|, which is 1 on the octahedron.
fn taxicabLength(vector: vec3f) -> f32 {
  return dot(abs(vector), vec3f(1));
}

/// A point of the square from -1 to 1. Folding is its own inverse.
fn folded(point: vec2f, isBelow: bool) -> vec2f {
  return select(point, (1 - abs(point.yx)) * vec2f(signOf(point.x), signOf(point.y)), isBelow);
}

/// A bilinear look-up in a `FloatImage`, with u and v from 0 to 1.
fn filtered(image: u32, uv: vec2f) -> vec3f {
  let side = wordAt(image + FloatImage_side);
  // The border moves every texel on by one, and a texel's centre is half of one in.
  let place = saturate(uv) * f32(side) + 0.5;
  let row = 16 * (side + 2);
  let first = wordAt(image + FloatImage_texels) + u32(place.y) * row + 16 * u32(place.x);
  let upper = mix(vec3At(first), vec3At(first + 16), fract(place.x));
  return mix(upper, mix(vec3At(first + row), vec3At(first + row + 16), fract(place.x)), fract(place.y));
}
