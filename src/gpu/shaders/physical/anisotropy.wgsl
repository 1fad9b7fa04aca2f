// A brushed surface is rougher along one direction, its grain.

/// Leaves `bsdf.anisotropy` and `grain` at zero where the mesh gives no direction.
fn findGrain(terms: Terms) {
  let material = hit.triangle.material;
  let instance = hit.triangle.instance;
  let own = textureIn(Material_anisotropyTexture, hit.triangle);
  let texture = select(wordAt(material + Material_normalTexture), own, own != 0);
  if !isSetAt(instance + Instance_tangents) && (texture == 0 || !isSetAt(instance + Instance_uvs)) {
    return;
  }
  let turn = vec2f(floatAt(material + Material_grainCosine), floatAt(material + Material_grainSine));
  let grain = normalized(tangentFrame(texture, bsdf.base.normal) * (mat2x2f(turn, vec2f(-turn.y, turn.x)) * terms.grain));
  if terms.anisotropy > 0 && dot(grain, grain) > 0.5 {
    bsdf.anisotropy = terms.anisotropy;
    bsdf.grain = grain;
  }
}

fn alphaAlongGrain(alpha: f32) -> f32 {
  return mix(alpha, 1, squared(bsdf.anisotropy));
}

/// The even roughness with slopes as steep on the whole, which therefore has about the same albedo.
fn meanRoughness(roughness: f32) -> f32 {
  let alpha = squared(roughness);
  return select(roughness, sqrt(sqrt((squared(alpha) + squared(alphaAlongGrain(alpha))) / 2)), bsdf.anisotropy > 0);
}
