/** Heights closer than this, in millimetres, are one layer. */
const THINNEST = 0.01;
/** A spiral has no layers of its own, so without comments it is cut into ones of this height. */
const SPIRAL_LAYER = 0.2;

/**
 * The top of each layer, from the lowest up. `starts` has the first vertex of each layer that a comment announces.
 * Objects that are printed one after another go over the same heights again, which count once.
 */
export function layerHeights(positions: Float32Array, starts: readonly number[]): number[] {
  const tops = starts.length > 1 ? statedTops(positions, starts) : observedTops(positions);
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
    for (let at = 3 * start + 2; at < end; at += 3) top = Math.max(top, positions[at]);
    return top > -Infinity ? top : [];
  });
}

function observedTops(positions: Float32Array): number[] {
  const tops: number[] = [];
  let [last, highest] = [-Infinity, -Infinity];
  // A gentle spiral stays at one height for a few moves, as its heights are rounded, but then takes a tiny step.
  let isClimbing = false;
  for (let at = 2; at < positions.length; at += 3) {
    const height = positions[at];
    if (height !== positions[at - 3]) isClimbing = Math.abs(height - positions[at - 3]) < 3 * THINNEST;
    const isLevel = !isClimbing && height === positions[at + 3];
    if (height !== last && (isLevel || Math.abs(height - last) >= SPIRAL_LAYER - 1e-4)) {
      last = height;
      tops.push(height);
    }
    highest = Math.max(highest, height);
  }
  return [...tops, highest];
}
