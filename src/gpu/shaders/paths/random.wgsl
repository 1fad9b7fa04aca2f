// The kernel's low-discrepancy numbers, bit for bit, so that both devices follow the same paths. Its paths/random.ts
// explains them.

const GENERATOR = vec4u(1, 1051, 697, 883);
const GOLDEN_RATIO = 0x9e3779b1u;

/// Numbers from 0 to 1: two for a point on a square, one for a choice and one for a chance.
struct Randoms {
  u: f32,
  v: f32,
  choice: f32,
  chance: f32,
}

fn hash(value: u32) -> u32 {
  let first = (value ^ (value >> 16)) * 0x21f0aaad;
  let second = (first ^ (first >> 15)) * 0x735a2d97;
  return second ^ (second >> 15);
}

fn shuffle(reversedIndex: u32, seed: u32) -> u32 {
  let spread = ((reversedIndex ^ (reversedIndex * 0x3d20adea)) + seed) * ((seed >> 16) | 1);
  let mixed = spread ^ (spread * 0x05526c56);
  return mixed ^ (mixed * 0x53a22864);
}

fn drawRandoms(decision: u32) -> Randoms {
  let seed = hash(path.seed + decision * GOLDEN_RATIO);
  let shift = hash(seed);
  let bits = shuffle(path.sequence, seed) * GENERATOR + vec4u(0, shift, shift * GOLDEN_RATIO, seed * GOLDEN_RATIO);
  let fractions = vec4f(bits >> vec4u(8)) / (1 << 24);
  return Randoms(fractions.x, fractions.y, fractions.z, fractions.w);
}

/// In samples: how far a round of N by N paths looks from the grid. The kernel's rasterizer keeps to whole subpixels.
fn jitterOf(turn: u32) -> vec2f {
  let offset = bitcast<vec2i>(reverseBits(turn) * vec2u(1, JITTER_GENERATOR)) >> vec2u(32 - SUBPIXEL_BITS);
  let isMirrored = (offset == vec2i(-SUBPIXELS / 2)) & vec2((turn & (SUBPIXELS * SUBPIXELS)) != 0);
  return vec2f(select(offset, -offset, isMirrored)) / SUBPIXELS;
}

/// The entry that a fraction falls in, given `count + 1` running totals from 0 to 1.
fn findEntry(runningTotals: u32, count: u32, fraction: f32) -> u32 {
  var entry = 0u;
  for (var left = count; left > 1; left -= left >> 1) {
    let middle = entry + (left >> 1);
    entry = select(entry, middle, floatAt(runningTotals + 4 * middle) <= fraction);
  }
  return entry;
}
