// Path regularization, against fireflies. The kernel's paths/blur.ts explains it.

/// For a blurred path that may get out of glass here: the way that it would go, how likely that is, and its weight.
struct GlassExit {
  direction: vec3f,
  chance: f32,
  weight: f32,
}

var<private> glassExit: GlassExit;

fn blurAfter(pdf: f32) -> f32 {
  return max(path.blur, select(0, floatAt(Physical_mostBlur) * min(1, inverseSqrt(pdf)), pdf > 0));
}

/// Widens the reflecting lobes. Each is scaled to keep its albedo, so that no light is lost.
fn roughenLobes() {
  let least = sqrt(path.blur);
  bsdf.glassRoughness = bsdf.base.roughness;
  if hasLobe(Lobe_specular) && bsdf.base.roughness < least {
    let albedos = lookUpAlbedos(bsdf.base.facing, meanRoughness(least));
    let gain = brightest(bsdf.specularAlbedo) / (brightest(bsdf.f0) * albedos.x + bsdf.f90 * albedos.y + 1e-9);
    bsdf.base.roughness = least;
    bsdf.f0 *= gain;
    bsdf.f90 *= gain;
  }
  if hasLobe(Lobe_clearcoat) && bsdf.coat.roughness < least {
    let albedos = lookUpAlbedos(bsdf.coat.facing, least);
    bsdf.coat.roughness = least;
    bsdf.coatWeight = bsdf.coatAlbedo / (COAT_F0 * albedos.x + albedos.y);
  }
}

/// For light that comes through the surface: GGX's D cos, about the sharp way out.
fn evaluateExit(toLight: vec3f) -> Scattering {
  let spread = distribution(glassExit.direction, toLight, squared(path.blur));
  let pdf = glassExit.chance * spread * max(0, dot(glassExit.direction, toLight));
  return Scattering(bsdf.transmitted * (pdf * glassExit.weight), pdf);
}
