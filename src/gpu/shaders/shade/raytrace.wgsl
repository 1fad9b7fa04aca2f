// The `raytrace` mode. A sample's colour is blend(mirror image, blend(own colour, what lies behind, opacity), reflect).

struct WeightedRay {
  ray: Ray,
  /// The fraction of its pixel that it stands for.
  weight: f32,
  /// From the eye to its origin.
  travelled: f32,
  /// How often it has been mirrored, and how often refracted.
  bounces: u32,
  bends: u32,
}

/// A reflection is followed before the ray that passed through, so at most one ray waits for each bounce.
var<private> waiting: array<WeightedRay, MAX_BOUNCES + 1>;
var<private> waitingCount: u32;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn raytrace(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) within: vec3u) {
  let lane = laneOf(group, within);
  if !lane.isInPicture {
    return;
  }
  var sum = film[lane.slot];
  for (var number = lane.firstSample; number < parameter(Dispatch_endSample); number += parameter(Dispatch_lanes)) {
    sum += traceSample(placeOf(lane.pixel, number));
  }
  film[lane.slot] = sum;
}

/// The sum's fourth part adds up the weights, and so becomes alpha.
fn traceSample(place: vec2f) -> vec4f {
  var sum = vec4f();
  queueRay(WeightedRay(rayFromEye(place), 1 / f32(samplesInGrid()), 0, 0, 0));
  for (var isFromEye = true; waitingCount > 0; isFromEye = false) {
    waitingCount--;
    let current = waiting[waitingCount];
    let id = firstHit(current.ray);
    if id == NO_TRIANGLE {
      sum += select(vec4At(Frame_backdrop) * current.weight, vec4f(), isFromEye);
      continue;
    }
    findHit(current.ray, id, current.travelled);
    let weight = sendOnward(current, isFromEye);
    var color = hit.color.rgb;
    if weight > 0 && !hasFlag(hit.triangle.material, MaterialFlag_unlit) {
      // The map of occlusion knows only what the eye sees in a straight line.
      if hasEffect(Effect_occlusion) && current.bounces + current.bends == 0 {
        color *= 1 - occlusionAt(hit.position);
      }
      color = shadePhong(color);
    }
    sum += vec4f(saturate(color), 1) * weight;
  }
  return sum;
}

fn queueRay(ray: WeightedRay) {
  waiting[waitingCount] = ray;
  waitingCount++;
}

/// Queues rays for what is mirrored and for what passes through, and returns the weight that is left.
fn sendOnward(parent: WeightedRay, isFromEye: bool) -> f32 {
  let material = hit.triangle.material;
  let isMasked = hasFlag(material, MaterialFlag_masked);
  let opacity = opacityOfHit();
  var mirrored = parent.weight * floatAt(material + Material_reflect) * select(1, opacity, isMasked);
  let faintest = select(FAINTEST_WEIGHT, FAINTEST_SPLIT / f32(samplesInGrid()), !isFromEye && opacity < 1);
  let mayBounce = hasFlag(material, MaterialFlag_reflective) && parent.bounces < MAX_BOUNCES;
  mirrored = select(0, mirrored, mayBounce && mirrored > faintest);
  var weight = parent.weight - mirrored;

  let ior = select(1, floatAt(material + Material_ior), hasEffect(Effect_refraction) && !isMasked);
  let passed = weight * (1 - opacity);
  if passed > FAINTEST_WEIGHT && (ior == 1 || parent.bends < MOST_BENDS) {
    weight -= passed;
    let bends = parent.bends + u32(ior != 1);
    queueRay(WeightedRay(leaveSurface(refraction(ior), false), passed, hit.travelled, parent.bounces, bends));
  }
  if mirrored > 0 {
    queueRay(WeightedRay(leaveSurface(reflection(), false), mirrored, hit.travelled, parent.bounces + 1, parent.bends));
  }
  return weight;
}
