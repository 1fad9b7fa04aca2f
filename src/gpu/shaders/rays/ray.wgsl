// A ray, what it has found, and how it passes into an instance and out again.

/// Distances count in lengths of `direction`.
struct Ray {
  origin: vec3f,
  direction: vec3f,
  near: f32,
  far: f32,
  /// An opaque surface counts from this much sooner, so that a ray that has just left glass finds what that rests on.
  lookBack: f32,
  /// Past a path's first hit, light meets both sides of every surface, and the floor is as solid as the rest.
  meetsAll: bool,
}

struct Found {
  id: i32,
  /// Shrinks to each hit.
  distance: f32,
  /// For a shadow ray: the fraction of the light that is left, and the distance of the last surface that dimmed it.
  light: f32,
  lastCrossing: f32,
}

/// The ray in the space of the tree that it is in. It starts `skipped` along, so that no distance is negative.
struct LocalRay {
  start: vec3f,
  heading: vec3f,
  inverse: vec3f,
  skipped: f32,
  instance: u32,
}

/// `gradient` is the frame's `rayOrigin` or `rayDirection`.
fn unproject(gradient: u32, place: vec2f) -> vec3f {
  let across = vec3At(gradient + Gradient_perX) * place.x;
  return vec3At(gradient + Gradient_first) + across + vec3At(gradient + Gradient_perY) * place.y;
}

/// Through a place in the picture, which is in samples. Its direction is 1 long.
fn rayFromEye(place: vec2f) -> Ray {
  let direction = unproject(Frame_rayDirection, place);
  let stretch = length(direction);
  let far = min(floatAt(Frame_far), FARTHEST / stretch) * stretch;
  return Ray(unproject(Frame_rayOrigin, place), direction / stretch, floatAt(Frame_near) * stretch, far, 0, false);
}

fn inverseOf(direction: vec3f) -> vec3f {
  return 1 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
}

fn localize(origin: vec3f, direction: vec3f, skipped: f32, instance: u32) -> LocalRay {
  return LocalRay(origin + direction * skipped, direction, inverseOf(direction), skipped, instance);
}

fn enterScene(ray: Ray) -> LocalRay {
  // An orthographic view may begin far behind its camera, but starting there would cost precision and find nothing.
  let earliest = min(-1, floatAt(Frame_sceneDistance) - floatAt(Frame_orthographicDepth));
  return localize(ray.origin, ray.direction, clamp(ray.near - ray.lookBack, earliest, 0), 0);
}

fn enterInstance(ray: Ray, instance: u32) -> LocalRay {
  let origin = transformPoint(instance + Instance_toObject, ray.origin);
  let direction = mat3At(instance + Instance_toObject) * ray.direction;
  // Starting close to the mesh keeps the rounding small, however far away the ray came from.
  let square = dot(direction, direction);
  let approach = -(dot(origin, direction) + AROUND_MESH * sqrt(square)) / square;
  return localize(origin, direction, max(approach, ray.near - ray.lookBack), instance);
}

/// How far the local ray has to go. It errs on the far side, so that a triangle that ties is still met.
fn localReach(local: LocalRay, found: Found) -> f32 {
  return found.distance - local.skipped + 3e-7 * abs(found.distance);
}
