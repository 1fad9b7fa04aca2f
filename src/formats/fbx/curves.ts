// An animation curve: one number that changes with time.

import { locate } from "../../scene/animation/keyframes.js";
import { FARTHEST } from "../limits.js";
import { childOf } from "../tree.js";
import { arrayIn, type FbxArray, type FbxRecord, numberIn } from "./records.js";

/** The bits of a key's flags. */
enum Key {
  constant = 0x2,
  cubic = 0x8,
  /** For a constant key, the same bit means that the next key's value holds. */
  auto = 0x100,
  tcb = 0x200,
  user = 0x400,
  flatAtEquals = 0x1000,
  timeIndependent = 0x2000,
  neverOvershoots = 0x4000,
  weightedLeaving = 0x1000000,
  weightedArriving = 0x2000000,
}

/** What happens beyond one end. The kind is a letter: Constant, Repeat, Mirror, Keep the slope, or Add with each repeat. */
interface Extrapolation {
  readonly kind: string;
  readonly repeats: number;
}

/** From one key to the next. A weight is how much of that time a Bézier handle spans. */
interface Span {
  readonly leaving: number;
  readonly arriving: number;
  readonly leavingWeight: number;
  readonly arrivingWeight: number;
}

/** Halvings that find the place on a weighted span. */
const BISECTIONS = 32;

export class Curve {
  /** In the file's ticks. */
  readonly #times: FbxArray;
  readonly #values: FbxArray;
  /** Runs of keys share their attributes: flags, and four numbers of data. This says which each key has. */
  readonly #attributes: Uint32Array;
  readonly #flags: FbxArray;
  readonly #data: Float32Array;
  readonly #dataBits: Uint32Array;
  readonly #before: Extrapolation;
  readonly #after: Extrapolation;

  /** Undefined if it has no keys, and "damaged" if they are out of order or not finite. */
  static from(record: FbxRecord, ticksASecond: number): Curve | "damaged" | undefined {
    const [times, values] = [arrayIn(record, "KeyTime"), arrayIn(record, "KeyValueFloat")];
    if (times.length === 0) return undefined;
    for (let key = 0; key < times.length; key++) {
      const isInOrder = key === 0 || times[key] >= times[key - 1];
      if (!(isInOrder && Math.abs(times[key]) <= FARTHEST && Math.abs(values[key]) <= FARTHEST)) return "damaged";
    }
    return new Curve(record, ticksASecond);
  }

  private constructor(
    record: FbxRecord,
    private readonly ticksASecond: number,
  ) {
    this.#times = arrayIn(record, "KeyTime");
    this.#values = arrayIn(record, "KeyValueFloat");
    this.#flags = arrayIn(record, "KeyAttrFlags");
    this.#attributes = new Uint32Array(this.#times.length);
    let first = 0;
    for (const [index, count] of arrayIn(record, "KeyAttrRefCount").entries()) {
      if (!(count > 0)) continue;
      this.#attributes.fill(index, first, first + count);
      first += count;
    }
    // Text holds the bits of each float as a whole number, except from some older exporters.
    const data = arrayIn(record, "KeyAttrDataFloat");
    const areBits = !(data instanceof Float32Array) && data.every(Number.isInteger);
    this.#data = areBits ? new Float32Array(new Int32Array(data).buffer) : new Float32Array(data);
    this.#dataBits = new Uint32Array(this.#data.buffer);
    [this.#before, this.#after] = ["Pre", "Post"].map((side) =>
      extrapolationOf(childOf(record, `${side}-Extrapolation`)),
    );
  }

  /** Seconds. */
  get start(): number {
    return this.#time(0);
  }

  get end(): number {
    return this.#time(this.#times.length - 1);
  }

  /** Whether it still moves after its last key. */
  get goesOn(): boolean {
    return this.#after.kind !== "C";
  }

  at(seconds: number): number {
    const { start, end } = this;
    if (end === start) return this.#values[0];
    if (seconds >= start && seconds <= end) return this.#between(seconds);
    const last = this.#times.length - 1;
    const [{ kind, repeats }, side] = seconds < start ? [this.#before, -1] : [this.#after, 1];
    const [key, edge] = side < 0 ? [0, start] : [last, end];
    if (kind === "K") {
      const { leaving, arriving } = this.#span(side < 0 ? 0 : last - 1);
      return this.#values[key] + (seconds - edge) * (side < 0 ? leaving : arriving);
    }
    if (kind === "C" || repeats === 0) return this.#values[key];
    const periods = Math.min(repeats, Math.abs(seconds - edge) / (end - start));
    const round = Math.ceil(periods);
    const into = periods - (round - 1);
    const isBackwards = (kind === "M" && round % 2 === 1) !== side < 0;
    const added = kind === "A" ? side * round * (this.#values[last] - this.#values[0]) : 0;
    return this.#between(start + (end - start) * (isBackwards ? 1 - into : into)) + added;
  }

  #time(key: number): number {
    return this.#times[key] / this.ticksASecond;
  }

  #flagsOf(key: number): number {
    return this.#flags[this.#attributes[key]] | 0;
  }

  #between(seconds: number): number {
    // A moment that is a key's but for rounding must not fall before a step.
    const { key } = locate({ times: this.#times, interpolation: "step" }, (seconds + 1e-9) * this.ticksASecond);
    const [after, from] = [key + 1, this.#values[key]];
    if (after === this.#times.length || seconds <= this.#time(key)) return from;
    const [to, flags, length] = [this.#values[after], this.#flagsOf(key), this.#time(after) - this.#time(key)];
    const fraction = (seconds - this.#time(key)) / length;
    if (flags & Key.constant) return flags & Key.auto ? to : from;
    if (!(flags & Key.cubic)) return from + fraction * (to - from);
    const { leaving, arriving, leavingWeight, arrivingWeight } = this.#span(key);
    let along = fraction;
    if (flags & (Key.weightedLeaving | Key.weightedArriving)) {
      along = 0.5;
      for (let step = 2; step < BISECTIONS; step++) {
        along += (bezier(0, leavingWeight, 1 - arrivingWeight, 1, along) < fraction ? 1 : -1) / 2 ** step;
      }
    }
    return bezier(from, from + leaving * leavingWeight * length, to - arriving * arrivingWeight * length, to, along);
  }

  /** Slopes are for each second. */
  #span(key: number): Span {
    const [flags, at] = [this.#flagsOf(key), 4 * this.#attributes[key]];
    const weights = this.#dataBits[at + 2];
    const slope = (end: number): number => {
      if (!(flags & Key.cubic)) return flags & Key.constant ? 0 : this.#chord(key, key + 1);
      const own = this.#flagsOf(key + end);
      const isComputed = own & Key.cubic && own & (Key.auto | Key.tcb) && !(own & Key.user);
      const value = isComputed ? this.#computedSlope(key + end, end === 0) : this.#data[at + end];
      return Math.abs(value) <= FARTHEST ? value : 0;
    };
    return {
      leaving: slope(0),
      arriving: slope(1),
      leavingWeight: flags & Key.weightedLeaving ? (weights & 0xffff) / 9999 : 1 / 3,
      arrivingWeight: flags & Key.weightedArriving ? (weights >>> 16) / 9999 : 1 / 3,
    };
  }

  #chord(from: number, to: number): number {
    const length = this.#time(to) - this.#time(from);
    return length > 0 ? (this.#values[to] - this.#values[from]) / length : 0;
  }

  /** For a key whose slope is not stored, but follows from its neighbours. */
  #computedSlope(key: number, isLeaving: boolean): number {
    const flags = this.#flagsOf(key);
    const [previous, next] = [Math.max(0, key - 1), Math.min(this.#times.length - 1, key + 1)];
    const [before, after, across] = [this.#chord(previous, key), this.#chord(key, next), this.#chord(previous, next)];
    if (flags & Key.tcb) {
      // Kochanek and Bartels' spline.
      const [tension, continuity, bias] = this.#data.subarray(4 * this.#attributes[key]);
      if (previous === key || next === key) return (1 - tension) * across;
      const corner = isLeaving ? continuity : -continuity;
      const [rise, nextRise] = [this.#values[key] - this.#values[previous], this.#values[next] - this.#values[key]];
      const sum = (1 + corner) * (1 + bias) * rise + (1 - corner) * (1 - bias) * nextRise;
      return ((1 - tension) * sum) / (this.#time(next) - this.#time(previous));
    }
    if (previous === key || next === key) return flags & Key.neverOvershoots ? 0 : across;
    if (flags & Key.flatAtEquals && before * after === 0) return 0;
    const place = (this.#time(key) - this.#time(previous)) / (this.#time(next) - this.#time(previous));
    const slope = flags & Key.timeIndependent ? across : (across + before + place * (after - before)) / 2;
    if (!(flags & Key.neverOvershoots)) return slope;
    const sign = Math.sign(slope);
    return sign * Math.max(0, Math.min(sign * slope, 3 * sign * before, 3 * sign * after));
  }
}

function bezier(a: number, b: number, c: number, d: number, along: number): number {
  const rest = 1 - along;
  return rest * rest * (rest * a + 3 * along * b) + along * along * (3 * rest * c + along * d);
}

function extrapolationOf(record: FbxRecord | undefined): Extrapolation {
  const type = childOf(record, "Type")?.values[0];
  const letter = typeof type === "number" ? String.fromCharCode(type) : type;
  const repeats = numberIn(record, "Repetition");
  return { kind: [..."RMKA"].find((kind) => kind === letter) ?? "C", repeats: repeats >= 0 ? repeats : Infinity };
}
