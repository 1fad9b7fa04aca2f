import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";

/** A value of one or more numbers that changes over time. Before its first key and after its last, it holds still. */
export interface Keyframes {
  /** Seconds, rising. There is at least one. */
  readonly times: ArrayLike<number>;
  /** For each key, its value; if cubic, the slope coming in, the value, and the slope going out. */
  readonly values: ArrayLike<number>;
  readonly interpolation: "step" | "linear" | "cubic";
}

export function sample(keyframes: Keyframes, seconds: number): number[] {
  const { key, fraction } = locate(keyframes, seconds);
  const from = partOf(keyframes, key);
  if (fraction === 0) return from;
  const to = partOf(keyframes, key + 1);
  if (keyframes.interpolation === "linear") return from.map((value, at) => value + fraction * (to[at] - value));

  // Hermite's basis, with the slopes scaled from seconds to the span between the keys.
  const [leaving, arriving] = [partOf(keyframes, key, 1), partOf(keyframes, key + 1, -1)];
  const span = keyframes.times[key + 1] - keyframes.times[key];
  const eased = fraction * fraction * (3 - 2 * fraction);
  const bend = span * fraction * (1 - fraction);
  return from.map(
    (value, at) => value + eased * (to[at] - value) + bend * ((1 - fraction) * leaving[at] - fraction * arriving[at]),
  );
}

/** A quaternion, not always of unit length. Between linear keys it turns at a steady rate, the short way round. */
export function sampleRotation(keyframes: Keyframes, seconds: number): Vec4 {
  const quaternion = ([x, y, z, w]: number[]): Vec4 => [x, y, z, w];
  const { key, fraction } = locate(keyframes, seconds);
  if (fraction === 0 || keyframes.interpolation === "cubic") return quaternion(sample(keyframes, seconds));
  return slerp(quaternion(partOf(keyframes, key)), quaternion(partOf(keyframes, key + 1)), fraction);
}

/** Part of the way from one unit quaternion to another, the short way round. */
export function slerp(from: Vec4, to: Vec4, fraction: number): Vec4 {
  const cosine = vec4.dot(from, to);
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const weight = (part: number): number => (angle < 1e-6 ? part : Math.sin(part * angle) / Math.sin(angle));
  return vec4.add(
    vec4.scale(from, weight(1 - fraction)),
    vec4.scale(to, cosine < 0 ? -weight(fraction) : weight(fraction)),
  );
}

/** The last key at or before a moment, and how far the value has gone from there towards the next. */
export function locate({ times, interpolation }: Omit<Keyframes, "values">, seconds: number) {
  let [key, after] = [0, times.length];
  while (after - key > 1) {
    const middle = (key + after) >> 1;
    if (times[middle] <= seconds) key = middle;
    else after = middle;
  }
  const holds = interpolation === "step" || after === times.length || seconds <= times[key];
  return { key, fraction: holds ? 0 : (seconds - times[key]) / (times[after] - times[key]) };
}

/** A key's value, or the slope before (-1) or after (1) it. */
function partOf({ times, values, interpolation }: Keyframes, key: number, side = 0): number[] {
  const cubic = interpolation === "cubic";
  const size = values.length / times.length / (cubic ? 3 : 1);
  const start = size * (cubic ? 3 * key + 1 + side : key);
  return Array.from({ length: size }, (_, at) => values[start + at]);
}
