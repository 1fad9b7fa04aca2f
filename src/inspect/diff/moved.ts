// Finds the bodies that are in both versions, but in different places or as mirror images.
import { groupBy } from "../../list/group-by.js";
import { Compactor } from "../../mesh/compact.js";
import type { Triangles } from "../../mesh/measure.js";
import type { SurfaceShell } from "../surface/nesting.js";
import type { Surface } from "../surface/surface.js";
import { Containment, type Tolerance } from "./changes.js";
import { type CenteredBody, findLikeness, type Likeness } from "./congruence.js";
import { findRemeshedLikeness } from "./remeshed.js";

interface ChangedShell extends SurfaceShell {
  /** Its number among the surface's shells. */
  readonly id: number;
  readonly vertexCount: number;
}

export interface ChangedShells extends Triangles {
  /** For each triangle. */
  readonly shellOf: Uint32Array;
  /** The shells of which some triangles have changed. */
  readonly changed: readonly ChangedShell[];
}

export function findChangedShells(
  { points, corners, shells, shellOf }: Surface,
  containment: Uint8Array,
): ChangedShells {
  const compactor = new Compactor();
  const changed = shells.flatMap((shell, id) => {
    const { first, end } = shell;
    if (containment.subarray(first, end).every((each) => each === Containment.on)) return [];
    const vertexCount = compactor.renumber(corners.slice(3 * first, 3 * end), points.length / 3).length;
    return [{ ...shell, id, vertexCount }];
  });
  return { points, corners, shellOf, changed };
}

/** An old body and a new one that have the same shape, by their ids. */
export interface Pair {
  readonly old: number;
  readonly current: number;
  readonly likeness: Likeness;
}

/** A body is compared with at most this many others of its size, so that time stays linear. */
const MOST_TRIED = 64;
/** A turn that is found from rounded vertices puts the others off by a few times their rounding. */
const SLACK = 3;

/** A body with other facets is fitted to at most so many, since that is far slower; and to none in a heap of thousands. */
const [MOST_FITTED, MOST_UNPAIRED] = [3, 2000];

/** `sag` is the most that facets may explain. */
export function findPairs(before: ChangedShells, after: ChangedShells, tolerance: Tolerance, sag: number): Pair[] {
  const pairs = findCongruent(before, after, tolerance.rounding);
  const slack = SLACK * tolerance.distance + sag;
  const unpaired = ({ changed }: ChangedShells, side: "old" | "current"): ChangedShell[] => {
    const taken = new Set(pairs.map((pair) => pair[side]));
    return changed.filter(({ id, isClosed }) => isClosed && !taken.has(id));
  };
  const [waiting, compactor] = [new Set(unpaired(before, "old")), new Compactor()];
  for (const shell of waiting.size <= MOST_UNPAIRED ? unpaired(after, "current") : []) {
    const excessOf = ({ volume }: ChangedShell): number => Math.abs(Math.abs(volume) - Math.abs(shell.volume));
    const alike = [...waiting].filter((old) => excessOf(old) <= slack * old.area);
    for (const old of alike.sort((a, b) => excessOf(a) - excessOf(b)).slice(0, MOST_FITTED)) {
      const [was, now] = [trianglesOf(before, old, compactor), trianglesOf(after, shell, compactor)];
      const likeness = findRemeshedLikeness(was, now, tolerance, slack);
      if (!likeness) continue;
      pairs.push({ old: old.id, current: shell.id, likeness });
      waiting.delete(old);
      break;
    }
  }
  return pairs;
}

const trianglesOf = ({ points, corners }: Triangles, { first, end }: SurfaceShell, compactor: Compactor): Triangles =>
  compactor.compact({ points, corners: corners.slice(3 * first, 3 * end) });

/** Those that have the same vertices. */
function findCongruent(before: ChangedShells, after: ChangedShells, rounding: number): Pair[] {
  const tolerance = SLACK * rounding;
  const keyOf = ({ sortedRadii }: CenteredBody, step = 0): string =>
    `${sortedRadii.length} ${Math.round(sortedRadii[sortedRadii.length - 1] / (tolerance || 1)) + step}`;
  const waiting = groupBy(centeredBodiesOf(before, after), (body) => keyOf(body));
  const pairs: Pair[] = [];
  let left = centeredBodiesOf(after, before);
  // Moves come first, so that a left and a right hand that have both moved are not taken for each other's images.
  for (const likeness of ["moved", "mirrored"] as const) {
    left = left.filter((body) => {
      const isPair = (old: BodyShape): boolean =>
        !isInPlace(old, body, tolerance) && findLikeness(old, body, tolerance) === likeness;
      for (const step of [0, -1, 1]) {
        const alike = waiting.get(keyOf(body, step)) ?? [];
        const old = alike.slice(-MOST_TRIED).findLast(isPair);
        if (!old) continue;
        alike.splice(alike.lastIndexOf(old), 1);
        pairs.push({ old: old.id, current: body.id, likeness });
        return false;
      }
      return true;
    });
  }
  return pairs;
}

interface BodyShape extends CenteredBody {
  readonly id: number;
  readonly center: readonly number[];
}

/** Such a body was changed by less than the slack, and has not moved. */
const isInPlace = (old: BodyShape, current: BodyShape, tolerance: number): boolean =>
  old.center.every((value, axis) => Math.abs(value - current.center[axis]) <= tolerance) &&
  old.points.every((value, at) => Math.abs(value - current.points[at]) <= tolerance);

/** Of the changed bodies that have as many vertices as one of the other version's. */
function centeredBodiesOf(side: ChangedShells, other: ChangedShells): BodyShape[] {
  const sizes = new Set(other.changed.map(({ vertexCount }) => vertexCount));
  const wanted = side.changed.filter(({ vertexCount }) => sizes.has(vertexCount));
  const compactor = new Compactor();
  return wanted.map((shell) => {
    const { points: own, corners } = trianglesOf(side, shell, compactor);
    const center = [0, 0, 0];
    for (let at = 0; at < own.length; at++) center[at % 3] += (3 * own[at]) / own.length;
    for (let at = 0; at < own.length; at++) own[at] -= center[at % 3];
    const radii = new Float64Array(own.length / 3).map((_, at) =>
      Math.sqrt(own[3 * at] ** 2 + own[3 * at + 1] ** 2 + own[3 * at + 2] ** 2),
    );
    return { id: shell.id, center, points: own, corners, radii, sortedRadii: radii.toSorted() };
  });
}
