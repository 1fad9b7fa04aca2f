import { devNull } from "node:os";
import { findAlignment } from "../inspect/diff/align.js";
import { findSolidParts, namesInBoth } from "../inspect/diff/groups.js";
import { type Diff, joinSides } from "../inspect/diff/index.js";
import { pairingOf, prepareVersion } from "../inspect/diff/prepare.js";
import { findSide } from "../inspect/diff/side.js";
import { type Distances, joinWays, pointsOf } from "../inspect/distance/index.js";
import { measureOneWay, type OneWay } from "../inspect/distance/one-way.js";
import { buildPointTree } from "../inspect/distance/point-tree.js";
import { whyUnfit } from "../inspect/limits.js";
import { type Model, modelOf, movedModel } from "../inspect/shapes.js";
import { type Box, EMPTY_BOX, transformBox, union } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import { AXES, type SignedAxis } from "../math/vec3.js";
import { countPrimitives } from "../scene/count.js";
import type { LoadObserver } from "../scene/source.js";
import { unitScale } from "../scene/units.js";
import { endIdleThreads, Job } from "../threads/job.js";
import type { Progress } from "../threads/steps.js";
import { stage } from "../threads/steps.js";
import type { ListedInput } from "./listed-input.js";

const sortingParts = new Job("findSolidParts", { here: findSolidParts });
const preparing = new Job("prepareVersion", { here: prepareVersion });
const comparing = new Job("findSide", { here: findSide });
const aligning = new Job("findAlignment", { here: findAlignment });
const sorting = new Job("buildPointTree", { here: buildPointTree });
const measuring = new Job("measureOneWay", { here: measureOneWay });

/** Git names the missing side of an added or deleted file so, on Windows too. */
export const isMissing = (path: string): boolean => path === "/dev/null" || path === devNull;

/** The fraction of the progress bar that reading each version takes. */
const READING = 0.2;
/** OpenSCAD builds what it can without a file that a program needs, and comparing that would mislead. */
const MISSING_SOURCE = /: (Can't (open|find)|Could not read) [\w ]*(file|library) '|' couldn't be opened/;
const WHOLE_CHECKOUT = "each version needs its own files, so from Git use git worktree and not git difftool";

interface Opened {
  readonly model: Model;
  /** For a version that has points and no triangles. */
  readonly points?: Float64Array;
  readonly box: Box;
  readonly unit?: string;
  readonly up?: SignedAxis;
}

/** Clouds have only `distances`. Surfaces have a `diff`, and `distances` too for a heat map. */
export type Compared = { readonly up: SignedAxis } & (
  | { readonly diff: Diff; readonly distances?: Distances }
  | { readonly diff?: undefined; readonly distances: Distances }
);

export interface CompareOptions {
  readonly tolerance?: number;
  readonly align?: boolean;
  /** What is to be drawn, if anything. Clouds are always drawn as a heat map. */
  readonly picture?: "changes" | "heat map";
  /** Whether a heat map is wanted for the old version too, for the viewer to flip to. */
  readonly mapsOld?: boolean;
}

/** Each version is compared with the other on a thread of its own. One of them may be undefined. */
export async function compareInputs(
  inputs: readonly (ListedInput | undefined)[],
  { tolerance, align, picture, mapsOld }: CompareOptions,
  observer: LoadObserver,
): Promise<Compared> {
  const old = await openVersion(inputs[0], observer, 0);
  const current = await openVersion(inputs[1], observer, READING);
  // Those that read the files hold on to their memory.
  endIdleThreads();
  const unit = current.unit ?? old.unit;
  const scale = unitScale(old.unit, unit);
  const before = movedModel(old.model, mat4.scaling([scale, scale, scale]));
  const waiting = { progress: () => observer.progress(2 * READING) };
  // A cloud that is held against a surface was most likely taken from it, whatever its format says is up.
  const up = (current.points && !old.points ? old.up : current.up) ?? old.up ?? "y";
  const measure = async (versions: (Model | Float64Array)[]): Promise<Distances> => {
    if (!inputs.every(Boolean)) throw new Error("distances need two versions, and one is missing");
    const box = union(transformBox(mat4.scaling([scale, scale, scale]), old.box), current.box);
    const ups = [mapsOld, picture].map((isMapped) => (isMapped ? AXES[up] : undefined));
    return joinWays(...(await measureBothWays(versions, ups, waiting)), box, unit, tolerance);
  };
  if (old.points || current.points) {
    if (align) throw new Error("--align fits surfaces, and cannot fit a cloud");
    for (let at = 0; old.points && scale !== 1 && at < old.points.length; at++) old.points[at] *= scale;
    return { up, distances: await measure([old.points ?? before, current.points ?? current.model]) };
  }
  const matrix = align && inputs.every(Boolean) ? await aligning.run([before, current.model], waiting) : undefined;
  const after = matrix ? movedModel(current.model, matrix) : current.model;
  const sides = await findSides([before, after], tolerance, waiting);
  const distances = picture === "heat map" ? await measure([before, after]) : undefined;
  await observer.progress(1);
  return { up, diff: joinSides(...sides, unit, matrix && { matrix, box: current.box }), distances };
}

/** Each step is done for both versions at once, on a thread for each. */
async function findSides(versions: Model[], tolerance: number | undefined, waiting: { progress: Progress }) {
  let names = namesInBoth(versions[0], versions[1]);
  if (names.length > 0) {
    const areSolid = await Promise.all(versions.map((model) => sortingParts.run([model, names], waiting)));
    names = names.filter((_, at) => areSolid[0][at] && areSolid[1][at]);
  }
  const pairing = pairingOf(versions, names, tolerance);
  const [old, current] = await Promise.all(versions.map((model) => preparing.run([model, pairing], waiting)));
  return Promise.all([
    comparing.run([old, current, tolerance], waiting),
    comparing.run([current, old, tolerance], waiting),
  ]);
}

async function openVersion(input: ListedInput | undefined, observer: LoadObserver, done: number): Promise<Opened> {
  if (!input) return { model: [], box: EMPTY_BOX };
  const { progress } = stage(observer, done, done + READING);
  const warn = (message: string): void => {
    if (MISSING_SOURCE.test(message)) throw new Error(message);
    observer.warn(message);
  };
  const scene = await input.open({ warn, progress, skipsPixels: true, hasNext: done === 0 }).catch((error) => {
    throw MISSING_SOURCE.test(error.message) ? new Error(`${error.message}; ${WHOLE_CHECKOUT}`) : error;
  });
  const { triangles, points: count } = countPrimitives(scene);
  const isCloud = triangles === 0 && count > 0;
  const why = isCloud ? whyUnfit(count, "points") : whyUnfit(triangles);
  if (why) throw new Error(`${input.path}: ${why}`);
  return {
    model: modelOf(scene),
    points: isCloud ? pointsOf(scene) : undefined,
    box: scene.bounds(),
    unit: scene.provenance?.unit,
    up: scene.up,
  };
}

/** Each version is a surface, or points in shared memory. One that is given an up gets a map. */
async function measureBothWays(
  versions: readonly (Model | Float64Array)[],
  [oldUp, newUp]: readonly (Vec3 | undefined)[],
  waiting: { progress: Progress },
): Promise<[fromOld: OneWay, fromNew: OneWay]> {
  const [old, current] = await Promise.all(
    versions.map((each) => (each instanceof Float64Array ? sorting.run([each], waiting) : each)),
  );
  return Promise.all([measuring.run([old, current, oldUp], waiting), measuring.run([current, old, newUp], waiting)]);
}
