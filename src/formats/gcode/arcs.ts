/** A curve is drawn as chords that stray from it by at most this, in millimetres. */
const TOLERANCE = 0.02;
const MOST_CHORDS_A_TURN = 128;
/** Far less than any number in a file, and more than the error in a sum of them. */
const ROUNDING = 1e-8;
const TURN = 2 * Math.PI;

/** The two axes of an arc's plane, counter-clockwise, and then the axis along which a helix climbs. */
export type Plane = readonly [number, number, number];

/** The centre of an arc that is given by its radius, as offsets from its start. A negative radius asks for the long way round. */
export function centerFromRadius(du: number, dv: number, radius: number, isClockwise: boolean): [number, number] {
  const chord = Math.hypot(du, dv);
  // Rounding can leave a half circle's radius a little short.
  const rise = Math.sqrt(Math.max(0, radius * radius - (chord * chord) / 4));
  const left = (isClockwise === radius < 0 ? rise : -rise) / chord;
  return [du / 2 - left * dv, dv / 2 + left * du];
}

/** Calls `line` for each chord. The centre is given as offsets from the start, and an arc that ends there is a circle. */
export function traceArc(
  from: Float64Array,
  to: Float64Array,
  [u, v, w]: Plane,
  [offsetU, offsetV]: readonly [number, number],
  isClockwise: boolean,
  extraTurns: number,
  line: (from: Float64Array, to: Float64Array) => void,
): void {
  const [centerU, centerV, radius] = [from[u] + offsetU, from[v] + offsetV, Math.hypot(offsetU, offsetV)];
  const start = Math.atan2(-offsetV, -offsetU);
  const direction = isClockwise ? -1 : 1;
  const turned = (direction * (Math.atan2(to[v] - centerV, to[u] - centerU) - start) + 2 * TURN) % TURN;
  const isCircle = Math.abs(from[u] - to[u]) + Math.abs(from[v] - to[v]) < ROUNDING;
  const sweep = (isCircle ? TURN : turned) + extraTurns * TURN;
  const step = Math.max(TURN / MOST_CHORDS_A_TURN, Math.sqrt((8 * TOLERANCE) / radius));
  const chords = Math.ceil(sweep / Math.min(step, TURN / 8));
  last.set(from);
  for (let chord = 1; chord < chords; chord++) {
    const angle = start + (direction * sweep * chord) / chords;
    next[u] = centerU + radius * Math.cos(angle);
    next[v] = centerV + radius * Math.sin(angle);
    next[w] = from[w] + ((to[w] - from[w]) * chord) / chords;
    line(last, next);
    last.set(next);
  }
  line(last, to);
}

/** Calls `line` for each chord of a cubic in x and y. Its control points are given as offsets from its two ends. */
export function traceBezier(
  from: Float64Array,
  to: Float64Array,
  first: readonly [number, number],
  second: readonly [number, number],
  line: (from: Float64Array, to: Float64Array) => void,
): void {
  const [x, y] = [0, 1].map((axis) => [from[axis], from[axis] + first[axis], to[axis] + second[axis], to[axis]]);
  const bendAt = (at: number): number =>
    Math.hypot(x[at] - 2 * x[at + 1] + x[at + 2], y[at] - 2 * y[at + 1] + y[at + 2]);
  // Wang's formula, rounded up to an even number so that a symmetric curve keeps its peak.
  const needed = Math.sqrt((0.75 * Math.max(bendAt(0), bendAt(1))) / TOLERANCE);
  const chords = Math.min(MOST_CHORDS_A_TURN, 2 * Math.ceil(needed / 2));
  last.set(from);
  for (let chord = 1; chord < chords; chord++) {
    const [t, s] = [chord / chords, 1 - chord / chords];
    const blend = ([a, b, c, d]: number[]): number => s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
    next.set([blend(x), blend(y), from[2] + t * (to[2] - from[2])]);
    line(last, next);
    last.set(next);
  }
  line(last, to);
}

const last = new Float64Array(3);
const next = new Float64Array(3);
