// Adds a tile's splats from front to back: each gives a sample its colour times alpha times the light still let through.
// Splats are trained on sRGB values, so unlike light they are blended as those.

/// For each sample, in half floats: its colour, and the light that it still lets through.
@group(0) @binding(7) var<storage, read_write> blended: array<vec2u>;

const TILE_SAMPLES = SPLAT_TILE * SPLAT_TILE;

/// Each thread fetches one splat, and then all of them read every one.
var<workgroup> batch: array<Footprint, TILE_SAMPLES>;
var<workgroup> tileEntries: vec2u;
var<workgroup> finishedSamples: atomic<u32>;

/// The first entry whose tile is not before this one.
fn firstEntryOf(tile: u32) -> u32 {
  var low = 0u;
  for (var high = parameter(Dispatch_count); low < high;) {
    let middle = (low + high) / 2;
    if entries[middle].key < tile {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// `before` is a sample's colour so far, and the light that is still let through.
fn addBatch(before: vec4f, place: vec2f, count: u32) -> vec4f {
  var sum = before;
  for (var index = 0u; index < count && sum.a > 0; index++) {
    let offset = place - batch[index].center;
    let spread = dot(batch[index].conic, offset.xxy * offset.xyy);
    if spread < batch[index].cutoff {
      let weight = sum.a * min(MOST_ALPHA, batch[index].opacity * exp(-spread / 2));
      sum += vec4f(batch[index].color, -1) * weight;
      sum.a = select(0, sum.a, sum.a >= LEAST_TRANSMITTANCE);
    }
  }
  return sum;
}

@compute @workgroup_size(TILE_SAMPLES)
fn blend(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = parameter(Dispatch_part) + group.x * parameter(Dispatch_parts);
  let corner = vec2u(tile % tileColumns(), tile / tileColumns()) * SPLAT_TILE;
  let place = corner + vec2u(lane % SPLAT_TILE, lane / SPLAT_TILE);
  let isInPicture = all(place < gridSize());
  if lane == 0 {
    tileEntries = vec2u(firstEntryOf(tile), firstEntryOf(tile + 1));
    atomicStore(&finishedSamples, 0);
  }
  let range = workgroupUniformLoad(&tileEntries);
  var sum = vec4f(0, 0, 0, f32(isInPicture));
  var isFinished = false;
  for (var first = range.x; first < range.y; first += TILE_SAMPLES) {
    if workgroupUniformLoad(&finishedSamples) == TILE_SAMPLES {
      break;
    }
    batch[lane] = footprints[entries[min(first + lane, range.y - 1)].id];
    workgroupBarrier();
    sum = addBatch(sum, vec2f(place), min(TILE_SAMPLES, range.y - first));
    if sum.a == 0 && !isFinished {
      isFinished = true;
      atomicAdd(&finishedSamples, 1);
    }
  }
  if isInPicture {
    blended[place.y * gridSize().x + place.x] = vec2u(pack2x16float(sum.rg), pack2x16float(sum.ba));
  }
}
