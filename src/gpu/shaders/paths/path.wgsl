// The path tracer. At each hit a path gathers light, chooses a new direction, and may be ended.

struct Path {
  ray: Ray,
  /// The fraction of the light along the ray that reaches its pixel, in red, green and blue.
  throughput: vec3f,
  /// Whether it has yet to be stopped by any surface, and so to cover its pixel.
  isFromEye: bool,
  bounces: u32,
  /// From the eye to the ray's origin.
  travelled: f32,
  /// The density with which it chose this direction, and how far it has gone since.
  pdf: f32,
  sinceBounce: f32,
  /// What its random numbers follow from.
  seed: u32,
  sequence: u32,
  /// As GGX's alpha.
  blur: f32,
}

var<private> path: Path;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn pathtrace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let lane = laneOf(group, within);
  if !lane.isInPicture {
    return;
  }
  var number = lane.firstSample;
  var goesOn = false;
  // A lane whose path has ended starts its next at once, rather than wait for its neighbours' longer ones.
  while goesOn || number < parameter(Dispatch_endSample) {
    if !goesOn {
      startPath(lane.pixel, number);
      number += parameter(Dispatch_lanes);
    }
    goesOn = extendPath();
    if !goesOn {
      addResultToFilm(lane.slot);
    }
  }
}

fn startPath(pixel: vec2u, number: u32) {
  let before = parameter(Dispatch_samplesBefore);
  let jitter = jitterOf(before / samplesInGrid() + number / samplesInGrid());
  let seed = hash((pixel.y << 16) + pixel.x);
  let ray = rayFromEye(placeOf(pixel, number) + jitter);
  path = Path(ray, vec3f(1), true, 0, 0, NO_CHOICE, 0, seed, reverseBits(before + number), 0);
  pathResult = PathResult(vec4f(), vec3f(), vec3f(1), vec4f(), true);
}

/// What reaches the pixel of light that arrives along the path. Going by its bits drops what is negative, infinite or not a number.
fn atPixel(radiance: vec3f) -> vec3f {
  let light = radiance * path.throughput;
  return select(vec3f(), light, bitcast<vec3u>(light) < vec3u(bitcast<u32>(BRIGHTEST)));
}

fn expose(radiance: vec3f) {
  pathResult.light += vec4f(atPixel(radiance), 0);
}

/// Follows the path to its next surface, and returns whether it goes on from there.
fn extendPath() -> bool {
  let id = firstHit(path.ray);
  if id == NO_TRIANGLE {
    // One that never met a surface shows the background.
    if !path.isFromEye {
      gatherSky();
    }
    return false;
  }
  findHit(path.ray, id, path.travelled);
  let material = hit.triangle.material;
  // Chance decides whether a path stops at a see-through surface, and where it goes after its first.
  let isExact = path.travelled == 0 && !isSeeThrough(material);
  path.travelled = hit.travelled;
  if isSeeThrough(material) && passThrough() {
    return true;
  }
  // A path that meets the back of a volume's surface has come through the volume, and is dimmed by Beer's law.
  if hit.isBack && !path.isFromEye && hasVolume(material) {
    let distance = (hit.distance + path.sinceBounce) * floatAt(Physical_worldScale);
    path.throughput *= exp2(-distance * vec3At(material + Material_absorption));
  }
  pathResult.light.a += f32(path.isFromEye);
  if hasFlag(material, MaterialFlag_unlit) {
    noteGuides(hit.color.rgb, hit.normal, false);
    expose(hit.color.rgb);
    return false;
  }
  findBsdf();
  noteGuidesOfBsdf();
  gatherEmission();
  if path.bounces >= wordAt(Physical_mostBounces) {
    return false;
  }
  weighLobes();
  roughenLobes();
  findExit();
  gatherLights(isExact);
  return bounce();
}

/// A surface that is partly there stops a path as often as it is opaque.
fn passThrough() -> bool {
  let isCulled = path.isFromEye && hit.isBack && hasFlag(hit.triangle.material, MaterialFlag_singleSided);
  if !isCulled && drawRandoms(Decision_opacity).u < opacityOfHit() {
    return false;
  }
  path.ray = leaveSurface(hit.direction, true);
  path.sinceBounce += hit.distance;
  path.seed = hash(path.seed) + 1;
  return true;
}

/// Scatters the path, and returns whether it survives Russian roulette.
fn bounce() -> bool {
  let random = drawRandoms(Decision_scatter);
  let next = scatter(random);
  let throughput = path.throughput * next.weight;
  let carried = brightest(throughput);
  let most = select(LATE_SURVIVAL, 1, path.bounces < LATE_ROULETTE);
  let survival = select(min(most, 2 * carried), 1, path.bounces < FIRST_ROULETTE);
  let ray = Ray(originTowards(next.direction), next.direction, 0, FARTHEST, 0, true);
  let seed = hash(path.seed + 1);
  let blur = blurAfter(next.pdf);
  path = Path(ray, throughput / survival, false, path.bounces + 1, hit.travelled, next.pdf, 0, seed, path.sequence, blur);
  return carried > 0 && random.chance < survival;
}
