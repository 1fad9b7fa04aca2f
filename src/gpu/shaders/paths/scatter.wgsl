// Choosing the way that a path goes on: first a lobe, by its albedo, and then a direction within it.

struct Bounce {
  direction: vec3f,
  /// What the path's throughput is multiplied by.
  weight: vec3f,
  pdf: f32,
}

/// Sheen is wide, so it is sampled as the diffuse lobe is.
fn weighLobes() {
  let diffuse = brightest(bsdf.diffuse) + 1e-9 + brightest(bsdf.sheen) * bsdf.sheenAlbedo;
  let albedos = vec4f(diffuse, brightest(bsdf.specularAlbedo), bsdf.coatAlbedo, brightest(bsdf.transmitted));
  let chances = albedos / dot(albedos, vec4f(1));
  bsdf.diffuseChance = chances.x;
  bsdf.base.chance = chances.y;
  bsdf.coat.chance = chances.z;
  bsdf.transmissionChance = chances.w;
}

/// A uniform point of the unit sphere, among those that are no lower than `-depth` along `axis`.
fn pointOnCap(axis: vec3f, depth: f32, random: Randoms) -> vec3f {
  let height = (1 - random.u) * (1 + depth) - depth;
  let angle = 2 * PI * (random.v - 0.5);
  // A GPU's sine and cosine may be off by one part in two thousand, which would show in the point's length.
  let across = sqrt(max(0, 1 - squared(height))) * normalize(vec2f(cos(angle), sin(angle)));
  // The two directions across the axis are those of Duff and others, which need no branch.
  let side = signOf(axis.z);
  let along = side * across.x * axis.x + across.y * axis.y;
  let lean = height - along / (side + axis.z);
  return vec3f(lean * axis.x + across.x, lean * axis.y + side * across.y, height * axis.z - along);
}

/// Scales the part of a vector that is across `axis`, and makes the whole 1 long.
fn squeeze(vector: vec3f, axis: vec3f, factor: f32) -> vec3f {
  return normalized(vector * factor + axis * (dot(vector, axis) * (1 - factor)));
}

/// A microfacet that the ray can see, by Dupuy and Benyoub's spherical caps.
fn visibleMicrofacet(normal: vec3f, alpha: f32, random: Randoms) -> vec3f {
  let toEye = squeeze(-hit.direction, normal, alpha);
  return squeeze(toEye + pointOnCap(normal, dot(toEye, normal), random), normal, alpha);
}

fn scatter(random: Randoms) -> Bounce {
  // In order along the random choice: transmission, coat, specular, diffuse.
  let pastTransmission = random.choice - bsdf.transmissionChance;
  let pastCoat = pastTransmission - bsdf.coat.chance;
  var direction = normalized(bsdf.base.normal + pointOnCap(bsdf.base.normal, 1, random));
  if pastCoat < bsdf.base.chance {
    let isCoat = pastTransmission >= 0 && pastCoat < 0;
    let roughness = select(bsdf.base.roughness, bsdf.coat.roughness, isCoat);
    let microfacet = visibleMicrofacet(select(bsdf.base.normal, bsdf.coat.normal, isCoat), squared(roughness), random);
    if pastTransmission < 0 {
      return crossSurface(microfacet, random.choice);
    }
    direction = reflect(hit.direction, microfacet);
  }
  let scattering = evaluateBrdf(direction);
  let weight = select(vec3f(), scattering.value / scattering.pdf, scattering.pdf > 0);
  // A path that is turned back from its own triangle goes where no light could have been aimed.
  return Bounce(keepToSide(direction, 1), weight, select(scattering.pdf, NO_CHOICE, dot(direction, hit.facet) < 0));
}

/// The fraction that is reflected back inside. Schlick's formula takes the angle on the outside.
fn innerReflectance(cosine: f32, ior: f32) -> f32 {
  return mix(squared((ior - 1) / (ior + 1)), 1, fifthPower(1 - refractedCosine(cosine, ior)));
}

/// No light is aimed at through a surface, so these directions count in full.
fn crossSurface(microfacet: vec3f, choice: f32) -> Bounce {
  let ior = floatAt(hit.triangle.material + Material_ior);
  let isVolume = hasVolume(hit.triangle.material);
  let isInside = isVolume && hit.isBack;
  let isReflected = isInside && choice < bsdf.transmissionChance * innerReflectance(dot(hit.direction, microfacet), ior);
  var onward = reflect(hit.direction, microfacet);
  if !isVolume {
    // A thin wall blurs what is behind it as much as what it mirrors.
    onward = reflect(onward, bsdf.base.normal);
  } else if !isReflected {
    onward = refracted(microfacet, select(1 / ior, ior, isInside));
  }
  let side = select(-1.0, 1.0, isReflected);
  let cosine = max(0, side * dot(onward, bsdf.base.normal));
  let unshadowed = 2 * cosine / (cosine + smithRoot(cosine, squared(squared(bsdf.base.roughness))));
  return Bounce(keepToSide(onward, side), bsdf.transmitted * (unshadowed / bsdf.transmissionChance), NO_CHOICE);
}
