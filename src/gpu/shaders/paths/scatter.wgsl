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

/// A microfacet that the ray can see, by Dupuy and Benyoub's spherical caps. Along the grain, alpha is greater by `stretch`.
fn visibleMicrofacet(normal: vec3f, alpha: f32, stretch: f32, random: Randoms) -> vec3f {
  let toEye = squeeze(stretched(-hit.direction, stretch), normal, alpha);
  return squeeze(stretched(toEye + pointOnCap(normal, dot(toEye, normal), random), stretch), normal, alpha);
}

fn stretched(vector: vec3f, stretch: f32) -> vec3f {
  return vector + bsdf.grain * (dot(vector, bsdf.grain) * stretch);
}

fn scatter(random: Randoms) -> Bounce {
  // In order along the random choice: transmission, coat, specular, diffuse.
  let pastTransmission = random.choice - bsdf.transmissionChance;
  let pastCoat = pastTransmission - bsdf.coat.chance;
  var direction = normalized(bsdf.base.normal + pointOnCap(bsdf.base.normal, 1, random));
  if pastCoat < bsdf.base.chance {
    let isCoat = pastTransmission >= 0 && pastCoat < 0;
    let roughness = select(select(bsdf.base.roughness, bsdf.glassRoughness, pastTransmission < 0), bsdf.coat.roughness, isCoat);
    let alpha = squared(roughness);
    let stretch = select(0, alphaAlongGrain(alpha) / alpha - 1, pastCoat >= 0);
    let microfacet = visibleMicrofacet(select(bsdf.base.normal, bsdf.coat.normal, isCoat), alpha, stretch, random);
    if pastTransmission < 0 {
      return crossSurface(microfacet, random.choice);
    }
    direction = reflect(hit.direction, microfacet);
  }
  let scattering = evaluateBrdf(direction);
  let weight = select(vec3f(), scattering.value / scattering.pdf, scattering.pdf > 0);
  // A path that is turned back from its own triangle goes where no light could have been aimed.
  // So it counts in full, unless it is blurred: a little light is then given up to avoid a firefly.
  let countsInFull = dot(direction, hit.facet) < 0 && path.blur < LEAST_EXIT_BLUR;
  return Bounce(keepToSide(direction, 1), weight, select(scattering.pdf, NO_CHOICE, countsInFull));
}

/// With dispersion, a path that carries only red or only blue has an index of its own.
fn iorOfPath() -> f32 {
  let colors = path.throughput > vec3f();
  let side = f32(all(colors == vec3(false, false, true))) - f32(all(colors == vec3(true, false, false)));
  return floatAt(hit.triangle.material + Material_ior) + side * floatAt(hit.triangle.material + Material_iorSpread);
}

/// Each colour bends by its own amount, so a path goes on with one, which then stands for all.
fn keepOneColor(random: f32) {
  let notBlue = path.throughput.r + path.throughput.g;
  let total = notBlue + path.throughput.b;
  let color = i32(random * total >= path.throughput.r) + i32(random * total >= notBlue);
  path.throughput = select(vec3f(), vec3f(total), vec3(0, 1, 2) == vec3(color));
}

/// The fraction that is reflected back inside. Schlick's formula takes the angle on the outside.
fn innerReflectance(cosine: f32, ior: f32) -> f32 {
  return mix(squared((ior - 1) / (ior + 1)), 1, fifthPower(1 - refractedCosine(cosine, ior)));
}

/// The fraction of the transmission lobe that a microfacet sends back into a volume.
fn fractionKeptIn(microfacet: vec3f) -> f32 {
  let reflectance = innerReflectance(dot(hit.direction, microfacet), iorOfPath());
  return select(0, reflectance, hit.isBack && hasVolume(hit.triangle.material));
}

fn wayThrough(microfacet: vec3f) -> vec3f {
  if !hasVolume(hit.triangle.material) {
    // A thin wall blurs what is behind it as much as what it mirrors.
    return reflect(reflect(hit.direction, microfacet), bsdf.base.normal);
  }
  let ior = iorOfPath();
  return refracted(microfacet, select(1 / ior, ior, hit.isBack));
}

/// What `bsdf.transmitted` is multiplied by, for a path that goes on to one side: 1 is the side that it came from.
fn crossingWeight(onward: vec3f, side: f32) -> f32 {
  let cosine = max(0, side * dot(onward, bsdf.base.normal));
  return 2 * cosine / (cosine + smithRoot(cosine, squared(squared(bsdf.glassRoughness)))) / bsdf.transmissionChance;
}

/// Goes by the microfacet that `scatter` will choose.
fn findExit() {
  glassExit = GlassExit();
  if bsdf.transmissionChance == 0 || path.blur < LEAST_EXIT_BLUR || (hasVolume(hit.triangle.material) && !hit.isBack) {
    return;
  }
  let microfacet = visibleMicrofacet(bsdf.base.normal, squared(bsdf.glassRoughness), 0, drawRandoms(Decision_scatter));
  let onward = wayThrough(microfacet);
  glassExit = GlassExit(onward, bsdf.transmissionChance * (1 - fractionKeptIn(microfacet)), crossingWeight(onward, -1));
}

/// Only a blurred path aims at lights through a surface. Other paths' directions count in full.
fn crossSurface(microfacet: vec3f, choice: f32) -> Bounce {
  if floatAt(hit.triangle.material + Material_iorSpread) > 0 && !hit.isBack {
    keepOneColor(choice / bsdf.transmissionChance);
  }
  let isReflected = choice < bsdf.transmissionChance * fractionKeptIn(microfacet);
  let side = select(-1.0, 1.0, isReflected);
  let onward = select(wayThrough(microfacet), reflect(hit.direction, microfacet), isReflected);
  let weight = bsdf.transmitted * crossingWeight(onward, side);
  if isReflected || glassExit.chance <= 0 {
    return Bounce(keepToSide(onward, side), weight, NO_CHOICE);
  }
  // A cosine lobe, squeezed by alpha, is GGX's D cos.
  let spread = squeeze(normalized(onward + pointOnCap(onward, 1, drawRandoms(Decision_exit))), onward, path.blur);
  return Bounce(keepToSide(spread, side), weight, evaluateExit(spread).pdf);
}
