// The surface's own colour and opacity, before any light.

fn blendVertexColors(triangle: Triangle, weights: vec3f) -> vec4f {
  let addresses = attributeAddresses(triangle, wordAt(triangle.instance + Instance_colors), 4);
  let corners = mat3x4f(
    beforeMixing(unpack4x8unorm(wordAt(addresses.x))),
    beforeMixing(unpack4x8unorm(wordAt(addresses.y))),
    beforeMixing(unpack4x8unorm(wordAt(addresses.z))),
  );
  return afterMixing(corners * weights);
}

fn findColor() {
  hit.color = vec4f(vec3At(hit.triangle.material + Material_color), 1);
  hit.isCoverage = false;
  if isSetAt(hit.triangle.instance + Instance_colors) {
    hit.color *= blendVertexColors(hit.triangle, hit.weights);
  }
  let texture = textureIn(Material_texture, hit.triangle);
  if texture != 0 {
    let sampled = sampleTexture(texture);
    hit.color *= sampled.texel;
    hit.isCoverage = sampled.isShrunk;
  }
}

fn opacityFrom(material: u32, givenAlpha: f32, isCoverage: bool) -> f32 {
  if !isSeeThrough(material) {
    return 1;
  }
  let alpha = select(1, givenAlpha, hasFlag(material, MaterialFlag_usesAlpha));
  let opacity = alpha * floatAt(material + Material_opacity);
  let masked = select(f32(opacity >= floatAt(material + Material_alphaCutoff)), alpha, isCoverage);
  return select(opacity, masked, hasFlag(material, MaterialFlag_masked));
}

fn opacityOfHit() -> f32 {
  return opacityFrom(hit.triangle.material, hit.color.a, hit.isCoverage);
}

/// Of a point that is not being shaded.
fn opacityAt(triangle: Triangle, weights: vec3f) -> f32 {
  var alpha = 1.0;
  if hasFlag(triangle.material, MaterialFlag_usesAlpha) {
    if isSetAt(triangle.instance + Instance_colors) {
      alpha = blendVertexColors(triangle, weights).a;
    }
    let texture = textureIn(Material_texture, triangle);
    if texture != 0 {
      alpha *= nearestTexel(texture, triangle, weights).a;
    }
  }
  return opacityFrom(triangle.material, alpha, false);
}
