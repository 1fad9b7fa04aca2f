// Tests a ray against the four triangles of a leaf, and decides what each one that it crosses means for it.

/// Where a ray crosses the planes of four triangles. `lanes` has a bit for each triangle that it is within.
struct Crossings {
  lanes: u32,
  distance: vec4f,
  /// Positive where the ray meets the front.
  facing: vec4f,
  weightB: vec4f,
  weightC: vec4f,
}

fn crossFour(a: mat3x4f, b: mat3x4f) -> mat3x4f {
  return mat3x4f(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
}

fn dotFour(a: mat3x4f, b: mat3x4f) -> vec4f {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

fn fourTimes(vector: vec3f) -> mat3x4f {
  return mat3x4f(vector.xxxx, vector.yyyy, vector.zzzz);
}

/// Möller and Trumbore's test.
fn crossLeaf(leaf: u32, local: LocalRay, reach: f32) -> Crossings {
  let offset = fourTimes(local.start) - fourVectorsAt(leaf + BvhLeaf_corner);
  let first = fourVectorsAt(leaf + BvhLeaf_firstEdge);
  let second = fourVectorsAt(leaf + BvhLeaf_secondEdge);
  let normal = crossFour(first, second);
  let swing = crossFour(offset, fourTimes(local.heading));
  let facing = -(normal * local.heading);
  let distance = dotFour(offset, normal) / facing;
  let weightB = dotFour(second, swing) / facing;
  let weightC = -dotFour(first, swing) / facing;

  let least = -vec4At(leaf + BvhLeaf_longOverlaps);
  let isWithin =
    (1 - weightB - weightC >= least) & (weightB >= least) & (weightC >= -vec4At(leaf + BvhLeaf_shortOverlaps));
  let crosses = isWithin & (facing != vec4f()) & (distance > vec4f()) & (distance <= vec4f(reach));
  return Crossings(dot(vec4u(crosses), vec4u(1, 2, 4, 8)), local.skipped + distance, facing, weightB, weightC);
}

/// Of two triangles that tie the higher id wins, in whatever order they are met.
fn noteHit(ray: Ray, id: i32, distance: f32, isFront: bool, found: ptr<function, Found>) {
  let node = nodeOf(id);
  let isOpaque = !isSeeThrough(wordAt(node + Node_material));
  let rank = select(distance, distance + COINCIDENT * (abs(distance) + 1), isOpaque);
  let isNearest = rank < found.distance || (rank == found.distance && id >= found.id);
  if isNearest && (isOpaque || distance > ray.near) && (isFront || ray.meetsAll || showsBackFace(node)) {
    found.distance = rank;
    found.id = id;
  }
}

fn showsBackFace(node: u32) -> bool {
  if hasEffect(Effect_cullBack) || isSetAt(wordAt(node + Node_instance) + Instance_scenery) {
    return false;
  }
  let material = wordAt(node + Node_material);
  // Light that was bent on its way into glass must be bent on its way out.
  let refracts = hasEffect(Effect_refraction) && isSeeThrough(material) && floatAt(material + Material_ior) != 1;
  return refracts || !hasFlag(material, MaterialFlag_singleSided);
}

fn dimLight(id: i32, distance: f32, weightB: f32, weightC: f32, found: ptr<function, Found>) {
  if distance >= found.distance {
    return;
  }
  if !isSeeThrough(wordAt(nodeOf(id) + Node_material)) {
    found.light = 0;
  } else if abs(distance - found.lastCrossing) >= 1e-5 * abs(distance) {
    // A ray through the overlap of two neighbours crosses the surface only once.
    found.lastCrossing = distance;
    let triangle = triangleOf(id);
    let light = found.light * (1 - opacityAt(triangle, inMeshOrder(triangle, weightB, weightC)));
    found.light = select(0, light, light > 1e-3);
  }
}

/// A leaf counts a triangle's corners from the start of its shortest edge, and the mesh from its first.
fn inMeshOrder(triangle: Triangle, weightB: f32, weightC: f32) -> vec3f {
  let corners = cornersOf(triangle);
  let edges = mat3x3f(corners[1], corners[2], corners[0]) - corners;
  let lengths = vec3f(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2]));
  let weights = vec3f(1 - weightB - weightC, weightB, weightC);
  return select(select(weights, weights.zxy, lengths.y < lengths.x), weights.yzx, all(lengths.zz < lengths.xy));
}
