// From a ray and a triangle's id to a point and its normals.

struct Hit {
  triangle: Triangle,
  /// Barycentric.
  weights: vec3f,
  /// The ray's, in render space and in object space.
  direction: vec3f,
  objectDirection: vec3f,
  /// How far the ray went, and how far that is from the eye.
  distance: f32,
  travelled: f32,
  position: vec3f,
  /// The smooth normal and the triangle's own, both turned to face the ray.
  normal: vec3f,
  facet: vec3f,
  isBack: bool,
  /// Where rays that leave its front start.
  shadowOrigin: vec3f,
  color: vec4f,
  /// Whether a mask's alpha is the fraction of a shrunk texture that is not cut out.
  isCoverage: bool,
}

/// The point that is being shaded.
var<private> hit: Hit;

/// Keeps the square of a speck's area from underflowing.
const FACET_SCALE = 1e6;

/// `travelled` is from the eye to the ray's origin.
fn findHit(ray: Ray, id: i32, travelled: f32) {
  hit.triangle = triangleOf(id);
  let instance = hit.triangle.instance;
  let corners = cornersOf(hit.triangle);
  hit.direction = ray.direction;
  hit.objectDirection = mat3At(instance + Instance_toObject) * ray.direction;
  let facet = weighCorners(corners, transformPoint(instance + Instance_toObject, ray.origin));

  let normals = unpackNormals(hit.triangle.vertices + Vertex_normal);
  let normalToRender = mat3At(instance + Instance_normalToRender);
  hit.position = transformPoint(instance + Instance_toRender, corners * hit.weights);
  hit.normal = normalized(normalToRender * settleNormal(normals * hit.weights, facet));
  hit.facet = normalized(normalToRender * facet);
  hit.distance = dot(hit.position - ray.origin, ray.direction);
  hit.travelled = travelled + hit.distance;
  hit.shadowOrigin = hit.position + hit.facet * (clearance() + bulge(corners, normals));
  findColor();
}

/// Finds the weights, and returns the triangle's normal in object space.
fn weighCorners(corners: mat3x3f, origin: vec3f) -> vec3f {
  let first = corners[1] - corners[0];
  let second = corners[2] - corners[0];
  let facet = cross(first, second);
  let swing = cross(corners[0] - origin, hit.objectDirection);
  let approach = dot(facet, hit.objectDirection);
  let weightB = saturate(dot(second, swing) / approach);
  let weightC = clamp(-dot(first, swing) / approach, 0, 1 - weightB);
  hit.weights = vec3f(1 - weightB - weightC, weightB, weightC);
  hit.isBack = approach > 0;
  return facet * select(FACET_SCALE, -FACET_SCALE, hit.isBack);
}

/// Turns a smooth normal to its facet's side. Where it is zero or all but the same, the facet takes its place.
fn settleNormal(normal: vec3f, facet: vec3f) -> vec3f {
  let agreement = dot(normal, facet);
  let size = dot(normal, normal);
  let isFlat = size == 0 || squared(agreement) > size * dot(facet, facet) * SAME_DIRECTION * SAME_DIRECTION;
  return select(normal * signOf(agreement), facet, isFlat);
}

fn clearance() -> f32 {
  return CLEARANCE * (1 + length(hit.position));
}

/// How far the smooth surface that the normals suggest is above the flat triangle, as in the kernel's shade/shadows.ts.
fn bulge(corners: mat3x3f, normals: mat3x3f) -> f32 {
  if dot(hit.normal, hit.facet) >= 1 - 1e-6 {
    return 0;
  }
  let point = corners * hit.weights;
  let below =
    vec3f(dot(normals[0], corners[0] - point), dot(normals[1], corners[1] - point), dot(normals[2], corners[2] - point));
  let lift = mat3At(hit.triangle.instance + Instance_toRender) * (normals * (below * hit.weights / 2));
  return saturate(dot(lift, hit.facet));
}
