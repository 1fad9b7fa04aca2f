// The BRDF times the cosine at the surface:
//
//   diffuse / pi  +  F * D * V  +  sheen * Charlie * V'  +  coat * F * D * V
//
// D is GGX's distribution of microfacets, V is Smith's height-correlated visibility, and F is Schlick's Fresnel term.

struct Scattering {
  value: vec3f,
  /// The density with which a path would go on that way.
  pdf: f32,
}

/// GGX, for alpha = roughness^2. The sine comes from a cross product, as 1 - cos^2 would lose a narrow peak.
fn distribution(normal: vec3f, halfway: vec3f, alphaSquared: f32) -> f32 {
  let sine = cross(normal, halfway);
  let cosine = dot(normal, halfway);
  return select(0, alphaSquared / (PI * squared(squared(cosine) * alphaSquared + dot(sine, sine))), cosine > 0);
}

/// The fraction of microfacets that are seen from a direction is 2 cos / (cos + this).
fn smithRoot(cosine: f32, alphaSquared: f32) -> f32 {
  return sqrt(mix(squared(cosine), 1, alphaSquared));
}

fn fifthPower(value: f32) -> f32 {
  return squared(squared(value)) * value;
}

fn microfacets(gloss: Gloss, toLight: vec3f, halfway: vec3f, fresnel: vec3f) -> Scattering {
  let alphaSquared = squared(squared(gloss.roughness));
  let lit = max(0, dot(gloss.normal, toLight));
  let density = distribution(gloss.normal, halfway, alphaSquared) / 2;
  let fromEye = smithRoot(gloss.facing, alphaSquared);
  let amount = density * lit / (lit * fromEye + gloss.facing * smithRoot(lit, alphaSquared));
  return Scattering(fresnel * amount, gloss.chance * density / (gloss.facing + fromEye));
}

/// `microfacets` for the specular lobe, where alpha differs along the grain and across it.
fn brushedMicrofacets(toLight: vec3f, halfway: vec3f, fresnel: vec3f) -> Scattering {
  let gloss = bsdf.base;
  let alphas = vec3f(alphaAlongGrain(squared(gloss.roughness)), squared(gloss.roughness), 1);
  let frame = mat3x3f(bsdf.grain, cross(gloss.normal, bsdf.grain), gloss.normal);
  let slopes = (halfway * frame) / alphas;
  let density = select(0, 0.5 / (PI * alphas.x * alphas.y * squared(dot(slopes, slopes))), slopes.z > 0);
  let lit = max(0, dot(gloss.normal, toLight));
  let fromEye = length((hit.direction * frame) * alphas);
  let amount = density * lit / (lit * fromEye + gloss.facing * length((toLight * frame) * alphas));
  return Scattering(fresnel * amount, gloss.chance * density / (gloss.facing + fromEye));
}

fn sheenFor(halfway: vec3f, lit: f32) -> vec3f {
  let sharpness = 1 / max(NARROWEST_SHEEN, squared(bsdf.sheenRoughness));
  let charlie = (2 + sharpness) * pow(max(1e-6, 1 - squared(dot(bsdf.base.normal, halfway))), sharpness / 2);
  return bsdf.sheen * (charlie * lit / (8 * PI * mix(lit, 1, bsdf.base.facing)));
}

fn evaluateBrdf(toLight: vec3f) -> Scattering {
  let lit = max(0, dot(bsdf.base.normal, toLight));
  var sum = Scattering(bsdf.diffuse * (lit / PI), bsdf.diffuseChance * lit / PI);
  let halfway = normalized(toLight - hit.direction);
  let grazing = fifthPower(1 - saturate(dot(toLight, halfway)));
  if hasLobe(Lobe_specular) {
    let fresnel = mix(bsdf.f0, vec3f(bsdf.f90), grazing);
    var lobe = microfacets(bsdf.base, toLight, halfway, fresnel);
    if bsdf.anisotropy > 0 {
      lobe = brushedMicrofacets(toLight, halfway, fresnel);
    }
    sum = Scattering(sum.value + lobe.value, sum.pdf + lobe.pdf);
  }
  if hasLobe(Lobe_sheen) {
    sum.value += sheenFor(halfway, lit);
  }
  if hasLobe(Lobe_clearcoat) {
    let lobe = microfacets(bsdf.coat, toLight, halfway, vec3f(bsdf.coatWeight * mix(COAT_F0, 1, grazing)));
    sum = Scattering(sum.value + lobe.value, sum.pdf + lobe.pdf);
  }
  return sum;
}
