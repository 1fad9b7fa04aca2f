import type { Pose } from "../../scene/pose.js";
import type { Animation } from "../../scene/scene.js";

/** Something in a scene that moves for ever. */
export interface EndlessMotion {
  /** Seconds until it repeats, for each part of it that does so apart from the others. */
  readonly periods: readonly number[];
  apply(seconds: number, pose: Pose): void;
}

/** Motions that take longer than this to come round together are treated as never doing so. */
const LONGEST_LOOP = 120;

/** Plays all the motions at once. Its duration is the time after which they all repeat, so that an export loops. */
export function playTogether(motions: readonly EndlessMotion[]): Animation {
  return {
    name: "motion",
    duration: commonPeriod([...new Set(motions.flatMap(({ periods }) => periods))]),
    apply(seconds, pose) {
      for (const motion of motions) motion.apply(seconds, pose);
    },
  };
}

function commonPeriod(periods: number[]): number {
  const longest = periods.reduce((a, b) => Math.max(a, b), 0);
  const fits = (time: number, period: number): boolean => Math.abs(time / period - Math.round(time / period)) < 1e-6;
  for (let turns = 1; turns <= Math.max(1, Math.min(1000, LONGEST_LOOP / longest)); turns++) {
    if (periods.every((period) => fits(turns * longest, period))) return turns * longest;
  }
  return Infinity;
}
