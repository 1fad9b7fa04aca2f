// From a glTF material to its lobes. From the top, the layers are clear coat, sheen, specular reflection, and a base that
// scatters or transmits. Each layer gets only the light that those above it do not send back.

/// A lobe of GGX microfacets.
struct Gloss {
  normal: vec3f,
  /// The cosine between the normal and the way back along the ray.
  facing: f32,
  roughness: f32,
  /// The probability that a path goes on by it.
  chance: f32,
}

/// How a point scatters light. Every lobe's colour is already dimmed by the layers above it.
struct Bsdf {
  lobes: u32,
  diffuse: vec3f,
  transmitted: vec3f,
  emitted: vec3f,
  base: Gloss,
  /// Reflectance seen head on and at a grazing angle.
  f0: vec3f,
  f90: f32,
  /// The fraction of all light that the lobe sends back along the ray.
  specularAlbedo: vec3f,
  anisotropy: f32,
  grain: vec3f,
  coat: Gloss,
  coatWeight: f32,
  coatAlbedo: f32,
  sheen: vec3f,
  sheenRoughness: f32,
  sheenAlbedo: f32,
  /// The roughness before any blur, for the transmission lobe.
  glassRoughness: f32,
  diffuseChance: f32,
  transmissionChance: f32,
}

var<private> bsdf: Bsdf;

fn hasLobe(lobes: u32) -> bool {
  return (bsdf.lobes & lobes) != 0;
}

fn hasVolume(material: u32) -> bool {
  return (wordAt(material + Material_lobes) & Lobe_transmission) != 0 && floatAt(material + Material_thickness) > 0;
}

/// Of GGX for f0 and for f90, and of sheen.
fn lookUpAlbedos(facing: f32, roughness: f32) -> vec3f {
  return filtered(Physical_albedos, vec2f(sqrt(facing), roughness));
}

fn glossOf(givenNormal: vec3f, roughness: f32) -> Gloss {
  let normal = turnedTowardsRay(givenNormal);
  return Gloss(normal, facingOf(normal), clamp(roughness, SMOOTHEST, 1), 0);
}

fn findBsdf() {
  let material = hit.triangle.material;
  let terms = findTerms();
  let isGlossy = isSetAt(material + Material_isGlossy);
  bsdf = Bsdf();
  bsdf.lobes = wordAt(material + Material_lobes);
  bsdf.base = glossOf(terms.normal, select(terms.roughness, 1 - terms.glossiness, isGlossy));
  bsdf.emitted = terms.emissive;
  bsdf.diffuse = hit.color.rgb;
  if hasLobe(Lobe_anisotropic) {
    findGrain(terms);
  }
  if hasLobe(Lobe_specular) {
    addSpecular(terms, isGlossy);
  }
  bsdf.transmitted = bsdf.diffuse * terms.transmission;
  bsdf.diffuse *= 1 - terms.transmission;
  if hasLobe(Lobe_sheen) {
    addSheen(terms);
  }
  if hasLobe(Lobe_clearcoat) {
    addClearcoat(terms);
  }
}

/// The specular-glossiness model gives f0 itself, and has no metal.
fn addSpecular(terms: Terms, isGlossy: bool) {
  let metallic = select(terms.metallic, 0, isGlossy);
  var f0 = select(saturate(terms.f0) * terms.specularWeight, terms.f0, isGlossy);
  // Nothing real reflects under 2%, so less than that means no reflection, even at a grazing angle.
  var f90 = select(terms.specularWeight, saturate(50 * brightest(terms.f0)), isGlossy);
  var metalF0 = hit.color.rgb;
  if terms.iridescence > 0 && terms.filmThickness > 0 {
    f0 = mix(f0, underThinFilm(f0, terms.filmThickness), terms.iridescence);
    f90 = mix(f90, 1, terms.iridescence);
    metalF0 = mix(metalF0, underThinFilm(metalF0, terms.filmThickness), terms.iridescence);
  }
  // From inside glass, reflection is left to the transmission lobe, which knows when it is total.
  let outside = f32(!(hit.isBack && hasVolume(hit.triangle.material)));
  f0 *= outside;
  f90 *= outside;
  let albedos = lookUpAlbedos(bsdf.base.facing, meanRoughness(bsdf.base.roughness));
  bsdf.diffuse *= (1 - metallic) * (1 - brightest(f0) * albedos.x - f90 * albedos.y);
  bsdf.f0 = mix(f0, metalF0, metallic);
  bsdf.f90 = mix(f90, 1, metallic);
  bsdf.specularAlbedo = bsdf.f0 * albedos.x + bsdf.f90 * albedos.y;
}

fn dimBase(factor: f32) {
  bsdf.diffuse *= factor;
  bsdf.transmitted *= factor;
  bsdf.f0 *= factor;
  bsdf.f90 *= factor;
  bsdf.specularAlbedo *= factor;
}

fn addSheen(terms: Terms) {
  bsdf.sheenRoughness = terms.sheenRoughness;
  bsdf.sheenAlbedo = lookUpAlbedos(bsdf.base.facing, terms.sheenRoughness).z;
  // At a grazing angle the usual formula returns more light than it gets.
  bsdf.sheen = terms.sheen / max(1, bsdf.sheenAlbedo);
  dimBase(max(0, 1 - brightest(bsdf.sheen) * bsdf.sheenAlbedo));
}

fn addClearcoat(terms: Terms) {
  bsdf.coat = glossOf(terms.coatNormal, terms.coatRoughness);
  bsdf.coatWeight = terms.coat;
  let albedos = lookUpAlbedos(bsdf.coat.facing, bsdf.coat.roughness);
  bsdf.coatAlbedo = terms.coat * (COAT_F0 * albedos.x + albedos.y);
  dimBase(1 - bsdf.coatAlbedo);
  bsdf.sheen *= 1 - bsdf.coatAlbedo;
  bsdf.emitted *= 1 - bsdf.coatAlbedo;
}
