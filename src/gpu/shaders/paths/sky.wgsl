// Choosing directions by how bright the environment is there, and what a path gathers when it leaves the scene.

/// A patch of the map covers 4 / |p|^3 steradians for each unit of its area, and 1 / |p| is a direction's taxicab length.
fn skyDensity(cell: u32, taxicab: f32) -> f32 {
  let total = wordAt(SKY + Environment_cellTotals) + 4 * cell;
  return (floatAt(total + 4) - floatAt(total)) * (LIGHT_CELLS * LIGHT_CELLS / 4) / (squared(taxicab) * taxicab);
}

// Cells are numbered along a Morton curve.

fn mortonCode(place: vec2u) -> u32 {
  let fours = (place | (place << vec2u(4))) & vec2u(0x0f0f);
  let twos = (fours | (fours << vec2u(2))) & vec2u(0x3333);
  let ones = (twos | (twos << vec2u(1))) & vec2u(0x5555);
  return ones.x | (ones.y << 1);
}

fn mortonPlace(code: u32) -> vec2u {
  let ones = vec2u(code, code >> 1) & vec2u(0x5555);
  let twos = (ones | (ones >> vec2u(1))) & vec2u(0x3333);
  let fours = (twos | (twos >> vec2u(2))) & vec2u(0x0f0f);
  return (fours | (fours >> vec2u(4))) & vec2u(0xff);
}

fn sampleSky() -> LightSample {
  // Following the BSDF is already the best way to find a uniform sky.
  if isSkyUniform() {
    return LightSample();
  }
  let random = drawRandoms(Decision_sky);
  let cell = findEntry(wordAt(SKY + Environment_cellTotals), LIGHT_CELLS * LIGHT_CELLS, random.u);
  let uv = (vec2f(mortonPlace(cell)) + vec2f(random.v, random.choice)) / LIGHT_CELLS;
  let height = 1 - dot(abs(2 * uv - 1), vec2f(1));
  let level = folded(2 * uv - 1, height < 0);
  let direction = normalized(vec3f(level.x, height, level.y));
  let density = skyDensity(cell, taxicabLength(direction));
  let radiance = filtered(SKY + Environment_levels, uv) / density;
  return LightSample(mat3At(Physical_fromEnvironment) * direction, FARTHEST, radiance, density);
}

fn gatherSky() {
  if isSkyUniform() {
    expose(vec3At(SKY + Environment_uniform));
    return;
  }
  let direction = mat3At(Physical_toEnvironment) * path.ray.direction;
  let taxicab = taxicabLength(direction);
  let uv = folded(direction.xz / taxicab, direction.y < 0) / 2 + 0.5;
  let cell = mortonCode(min(vec2u(uv * LIGHT_CELLS), vec2u(LIGHT_CELLS - 1)));
  expose(filtered(SKY + Environment_levels, uv) * powerHeuristic(path.pdf, skyDensity(cell, taxicab)));
}
