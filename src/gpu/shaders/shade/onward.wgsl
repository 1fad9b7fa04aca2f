// The rays that leave a surface, by reflection or through it.

/// A smooth normal can send a ray to the wrong side of the flat triangle. Such a ray is turned back.
fn keepToSide(direction: vec3f, side: f32) -> vec3f {
  return select(direction, reflect(direction, hit.facet), side * dot(direction, hit.facet) < 0);
}

fn reflection() -> vec3f {
  return keepToSide(reflect(hit.direction, hit.normal), 1);
}

/// The cosine on the far side by Snell's law, or 0 where reflection is total. `ratio` is this side's index over that side's.
fn refractedCosine(cosine: f32, ratio: f32) -> f32 {
  return sqrt(max(0, 1 - ratio * ratio * (1 - cosine * cosine)));
}

fn refracted(normal: vec3f, ratio: f32) -> vec3f {
  let cosine = -dot(hit.direction, normal);
  return normalized(ratio * hit.direction + (ratio * cosine - refractedCosine(cosine, ratio)) * normal);
}

/// Into the material through a front face, and out through a back one.
fn refraction(ior: f32) -> vec3f {
  if ior == 1 {
    return hit.direction;
  }
  let ratio = select(1 / ior, ior, hit.isBack);
  let isTotal = refractedCosine(dot(hit.direction, hit.normal), ratio) == 0;
  return select(keepToSide(refracted(hit.normal, ratio), -1), reflection(), isTotal);
}

/// A ray that starts just clear of the surface.
fn leaveSurface(direction: vec3f, meetsAll: bool) -> Ray {
  let climb = dot(direction, hit.facet);
  let height = clearance() * signOf(climb);
  let lookBack = select(0, 2 * height / min(-0.01, climb), climb < 0 && isSeeThrough(hit.triangle.material));
  return Ray(hit.position + hit.facet * height, direction, 0, FARTHEST, lookBack, meetsAll);
}
