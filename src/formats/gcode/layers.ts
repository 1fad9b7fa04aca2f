/** Heights closer than this, in millimetres, are one layer. A layer of support may be a thousandth from one of the object. */
const THINNEST = 0.0005;
/** A spiral has no layers of its own, so without comments it is cut into ones of this height. */
const SPIRAL_LAYER = 0.2;
const SPIRAL_STEP = 0.03;

/**
 * The top of each layer, from the lowest up. `starts` has the print's first vertex, and then that of each layer that a
 * comment announces. `firsts` has that of each path.
 * Objects that are printed one after another go over the same heights again, which count once.
 */
export function layerHeights(positions: Float32Array, starts: readonly number[], firsts: Uint32Array): number[] {
  const tops = starts.length > 1 ? statedTops(positions, starts) : observedTops(positions, starts[0], firsts);
  const heights: number[] = [];
  for (const top of Float64Array.from(tops).sort().reverse()) {
    if ((heights.at(-1) ?? Infinity) - top >= THINNEST) heights.push(Number(top.toFixed(4)));
  }
  return heights.reverse();
}

function statedTops(positions: Float32Array, starts: readonly number[]): number[] {
  return starts.flatMap((start, layer) => {
    const end = Math.min(positions.length, 3 * (starts[layer + 1] ?? Infinity));
    let top = -Infinity;
    for (let at = 3 * start + 2; at < end; at += 3) if (positions[at] > top) top = positions[at];
    return top > -Infinity ? top : [];
  });
}

function observedTops(positions: Float32Array, first: number, firsts: Uint32Array): number[] {
  const tops: number[] = [];
  let [last, highest] = [-Infinity, -Infinity];
  // A gentle spiral stays at one height for a few moves, as its heights are rounded, but then steps up within a path.
  let isClimbing = false;
  for (let at = 3 * first + 2, path = firsts.indexOf(first); at < positions.length; at += 3) {
    const height = positions[at];
    const startsPath = at === 3 * firsts[path] + 2;
    if (startsPath) path++;
    const step = Math.abs(height - positions[at - 3]);
    if (step > 0) isClimbing = !startsPath && step < SPIRAL_STEP;
    const isLevel = !isClimbing && height === positions[at + 3];
    if (height !== last && (isLevel || Math.abs(height - last) >= SPIRAL_LAYER - 1e-4)) {
      last = height;
      tops.push(height);
    }
    highest = Math.max(highest, height);
  }
  return [...tops, highest];
}
