/** An arc is drawn as chords that stray from it by at most this, in millimetres. */
const TOLERANCE = 0.02;
const MOST_CHORDS_A_TURN = 128;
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
  line: (from: Float64Array, to: Float64Array) => void,
): void {
  const [centerU, centerV, radius] = [from[u] + offsetU, from[v] + offsetV, Math.hypot(offsetU, offsetV)];
  const start = Math.atan2(-offsetV, -offsetU);
  const direction = isClockwise ? -1 : 1;
  const turned = (direction * (Math.atan2(to[v] - centerV, to[u] - centerU) - start) + 2 * TURN) % TURN;
  const sweep = from[u] === to[u] && from[v] === to[v] ? TURN : turned;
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

const last = new Float64Array(3);
const next = new Float64Array(3);
