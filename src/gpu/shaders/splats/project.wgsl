// From each splat to the ellipse that it covers in the picture.

struct Footprint {
  /// The inverse of its covariance on screen, as the factors of dx², dx dy and dy², and the value at which it is cut off.
  conic: vec3f,
  cutoff: f32,
  color: vec3f,
  opacity: f32,
  /// In samples from the centre of the first that is drawn.
  center: vec2f,
  /// The first tile that it reaches, and how many it spans. Each has x in its low half and y in its high half.
  firstTile: u32,
  span: u32,
}

/// By the splat's id.
@group(0) @binding(3) var<storage, read_write> footprints: array<Footprint>;

/// A splat is drawn out to where its alpha is this, and for at least so many standard deviations.
const LEAST_ALPHA = 1 / 255.0;
const LEAST_DEVIATIONS = 3.0;
/// The key of a splat that does not show, which sorts it last.
const UNSEEN = 0xffffffffu;

/// In samples, of which a pixel has several if the splats are tiny.
fn gridSize() -> vec2u {
  return vec2u(parameter(Dispatch_width), parameter(Dispatch_rows)) * wordAt(SplatPass_aa);
}

@compute @workgroup_size(DIGITS)
fn project(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var id = blockStart(block.x) + lane; id < blockEnd(block.x); id += DIGITS) {
    entries[id] = Entry(projectSplat(id), id);
  }
}

fn isCut(cuts: u32, point: vec4f) -> bool {
  for (var index = 0u; index < wordAt(cuts + Cuts_count); index++) {
    if dot(vec4At(cuts + Cuts_planes + 16 * index), point) < 0 {
      return true;
    }
  }
  return false;
}

/// Returns its key: its distance past the near plane, which orders as its bits do.
fn projectSplat(id: u32) -> u32 {
  let instance = wordAt(wordAt(SplatPass_owners) + 4 * (id >> SPLAT_BITS));
  let index = id - (wordAt(instance + SplatInstance_firstCluster) << SPLAT_BITS);
  let cluster = wordAt(instance + SplatInstance_clusters) + (index >> SPLAT_BITS) * SplatCluster_size;
  // Only the model's own splats are drawn, and not its coarser levels of detail.
  if isSetAt(cluster + SplatCluster_childCount) || index % (1 << SPLAT_BITS) >= wordAt(cluster + SplatCluster_count) {
    return UNSEEN;
  }
  let splat = wordAt(instance + SplatInstance_splats) + index * Splat_size;
  let center = vec4f(vec3At(splat + Splat_center), 1);
  let toZ = vec4At(instance + SplatInstance_toZ);
  let distance = dot(toZ, center);
  let isInRange = distance > floatAt(Frame_near) && distance < floatAt(Frame_far);
  if !isInRange || isCut(instance + SplatInstance_cuts, center) {
    return UNSEEN;
  }

  let perspective = floatAt(SplatPass_perspective);
  let shrink = 1 / select(1, distance, perspective != 0);
  let toX = vec4At(instance + SplatInstance_toX);
  let toY = vec4At(instance + SplatInstance_toY);
  let offset = vec2f(dot(toX, center), dot(toY, center)) * shrink;
  let farthest = vec2f(floatAt(SplatPass_farthestX), floatAt(SplatPass_farthestY));
  let slope = clamp(offset, -farthest, farthest) * perspective;
  // The two rows of J W: how many samples the splat moves across, and down, for a step in its own space.
  let across = (toX.xyz - slope.x * toZ.xyz) * shrink;
  let down = (toY.xyz - slope.y * toZ.xyz) * shrink;
  let first = vec4At(splat + Splat_covariance);
  let rest = vec4At(splat + Splat_covariance + 16);
  let covariance = mat3x3f(first.xyz, vec3f(first.yw, rest.x), vec3f(first.z, rest.xy));
  let onScreen = vec3f(dot(covariance * across, across), dot(covariance * across, down), dot(covariance * down, down));

  let top = f32(parameter(Dispatch_firstRow) * wordAt(SplatPass_aa));
  let middle = vec2f(floatAt(SplatPass_middleX), floatAt(SplatPass_middleY) - top);
  let dilation = floatAt(instance + SplatInstance_dilation);
  var footprint = footprintOf(middle + offset, onScreen, floatAt(splat + Splat_opacity), dilation);
  if footprint.span == 0 {
    return UNSEEN;
  }
  footprint.color = colorOf(instance, index, splat);
  footprints[id] = footprint;
  return bitcast<u32>(distance - floatAt(Frame_near));
}

/// Filters a covariance on screen: xx, xy and yy. The splat gets fainter by as much as the filter spreads it beyond `dilation`.
fn footprintOf(center: vec2f, covariance: vec3f, opacity: f32, dilation: f32) -> Footprint {
  let determinant = max(0, covariance.x * covariance.z - squared(covariance.y));
  let inverse = 1 / ((covariance.x + covariance.z + SPLAT_FILTER) * SPLAT_FILTER + determinant);
  let peak = opacity * sqrt(((covariance.x + covariance.z + dilation) * dilation + determinant) * inverse);
  let cutoff = max(LEAST_DEVIATIONS * LEAST_DEVIATIONS, 2 * log(peak / LEAST_ALPHA));
  let variance = covariance.xz + SPLAT_FILTER;
  let reach = sqrt(cutoff * variance);
  let low = max(ceil(center - reach), vec2f());
  let high = min(ceil(center + reach), vec2f(gridSize()));
  // A splat whose numbers have overflowed has no peak above 0.
  if !(peak > 0 && all(low < high)) {
    return Footprint();
  }
  let first = vec2u(low) / SPLAT_TILE;
  let span = (vec2u(high) - 1) / SPLAT_TILE + 1 - first;
  let conic = vec3f(variance.y, -2 * covariance.y, variance.x) * inverse;
  return Footprint(conic, cutoff, vec3f(), peak, center, first.x | (first.y << 16), span.x | (span.y << 16));
}
