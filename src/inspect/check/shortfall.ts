// A quadratic patch is exact at its corners and the middles of its edges. Between them it misses a torus or a cone by the
// surface's cubic and quartic terms, and on a large part that is over a thousandth of a thin wall. Its neighbours show those terms.
import { leastSquares } from "../../math/least-squares.js";

/** A point that is `height` above a patch, where the patch's coordinates are `s` and `t`. */
export interface Station {
  readonly s: number;
  readonly t: number;
  readonly height: number;
}

/** How far the true surface is above a patch. */
export type Shortfall = (s: number, t: number) => number;

/** How much each term is held back, so that one which the stations leave open is zero. */
const RIDGE = 1e-5;

/** All the cubics and quartics that are zero where a patch is exact. */
function termsAt(s: number, t: number): number[] {
  const r = 1 - s - t;
  const [rs, st, tr, rst] = [r * s * (r - s), s * t * (s - t), t * r * (t - r), r * s * t];
  return [rs, st, tr, rst, rs * (r - s), st * (s - t), tr * (t - r), rst * (s - r), rst * (t - r)];
}

const TERMS = termsAt(0, 0).length;
const RIDGES = Array.from({ length: TERMS }, (_, term) =>
  Array.from({ length: TERMS + 1 }, (_, at) => Number(at === term)),
);

/** `stations` are points of the true surface round the patch. The nearest count most. */
export function fitShortfall(stations: readonly Station[]): Shortfall {
  const weights = stations.map(({ s, t }) => Math.max(1, Math.abs(s) + Math.abs(t) + Math.abs(1 - s - t)) ** -8);
  const equations = stations.map(({ s, t, height }) => [...termsAt(s, t), height]);
  const factors = leastSquares(TERMS, [...equations, ...RIDGES], [...weights, ...RIDGES.map(() => RIDGE)]);
  return (s, t) => termsAt(s, t).reduce((sum, term, at) => sum + term * factors[at], 0);
}
