// Glowing triangles as lights. One is chosen in proportion to its area times its material's `glow`.

/// The density of points on a glowing surface, for each unit of its area.
fn areaDensity(material: u32) -> f32 {
  let density = floatAt(Physical_emitterChance) * floatAt(material + Material_glow) / floatAt(Physical_emitterPower);
  return select(0, density, isSetAt(Physical_emitterCount));
}

fn emissionAt(triangle: Triangle, weights: vec3f) -> vec3f {
  let emissive = emissiveFactorOf(triangle);
  let texture = textureIn(Material_emissiveTexture, triangle);
  if texture != 0 {
    return emissive * toLinear(nearestTexel(texture, triangle, weights).rgb);
  }
  return emissive;
}

fn sampleEmitters() -> LightSample {
  let random = drawRandoms(Decision_emitter);
  if !isSetAt(Physical_emitterCount) || random.chance >= floatAt(Physical_emitterChance) {
    return LightSample();
  }
  let entry = findEntry(wordAt(Physical_emitterTotals), wordAt(Physical_emitterCount), random.u);
  let triangle = triangleOf(i32(wordAt(wordAt(Physical_emitterIds) + 4 * entry)));
  let fromA = sqrt(random.v);
  let weights = vec3f(1 - fromA, fromA * (1 - random.choice), fromA * random.choice);

  let toRender = triangle.instance + Instance_toRender;
  let corners = mat3At(toRender) * cornersOf(triangle);
  let offset = corners * weights + vec3At(toRender + 48) - hit.shadowOrigin;
  let toLight = normalized(offset);
  let front = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]) * FACET_SCALE);
  let cosine = -dot(front, toLight) * floatAt(triangle.instance + Instance_handedness);
  if cosine == 0 || (cosine < 0 && hasFlag(triangle.material, MaterialFlag_singleSided)) {
    return LightSample();
  }
  let density = areaDensity(triangle.material) * dot(offset, offset) / abs(cosine);
  let radiance = emissionAt(triangle, weights) * (opacityAt(triangle, weights) / density);
  return LightSample(toLight, length(offset), radiance, density);
}

/// Adds the light of a glowing surface that the path has met.
fn gatherEmission() {
  let material = hit.triangle.material;
  if floatAt(material + Material_glow) > 0 && !(hit.isBack && hasFlag(material, MaterialFlag_singleSided)) {
    let density = areaDensity(material) * squared(hit.distance + path.sinceBounce) / abs(dot(hit.facet, hit.direction));
    expose(bsdf.emitted * powerHeuristic(path.pdf, density));
  }
}
