import { devNull } from "node:os";
import { findAlignment } from "../inspect/diff/align.js";
import { type Diff, joinSides } from "../inspect/diff/index.js";
import { type Model, modelOf, NO_MODEL, transformed } from "../inspect/diff/model.js";
import { findSide } from "../inspect/diff/side.js";
import { whyUnfit } from "../inspect/limits.js";
import { type Box, EMPTY_BOX } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { SignedAxis } from "../math/vec3.js";
import { instancesOf } from "../scene/instances.js";
import type { LoadObserver } from "../scene/source.js";
import { millimetresIn } from "../scene/units.js";
import { Job } from "../threads/job.js";
import type { ListedInput } from "./inputs.js";

const comparing = new Job("findSide", { here: findSide });
const aligning = new Job("findAlignment", { here: findAlignment });

/** Git names the missing side of an added or deleted file so, on Windows too. */
export const isMissing = (path: string): boolean => path === "/dev/null" || path === devNull;

/** The fraction of the progress bar that reading each version takes. */
const READING = 0.2;
/** OpenSCAD builds what it can without a file that a program needs, and comparing that would mislead. */
const MISSING_SOURCE = /: (Can't (open|find)|Could not read) [\w ]*(file|library) '|' couldn't be opened/;
const WHOLE_CHECKOUT = "each version needs its own files, so from Git use git worktree and not git difftool";

interface Opened {
  readonly model: Model;
  readonly box: Box;
  readonly unit?: string;
  readonly up?: SignedAxis;
}

/** Each version is compared with the other on a thread of its own. One of them may be undefined. */
export async function compareInputs(
  inputs: readonly (ListedInput | undefined)[],
  { tolerance, align }: { readonly tolerance?: number; readonly align?: boolean },
  observer: LoadObserver,
): Promise<Diff & { up: SignedAxis }> {
  const old = await openVersion(inputs[0], observer, 0);
  const current = await openVersion(inputs[1], observer, READING);
  const unit = current.unit ?? old.unit;
  const scale = Number(millimetresIn(old.unit)) / Number(millimetresIn(unit)) || 1;
  const before = transformed(old.model, mat4.scaling([scale, scale, scale]));
  const waiting = { progress: () => observer.progress(2 * READING) };
  const matrix = align && inputs.every(Boolean) ? await aligning.run([before, current.model], waiting) : undefined;
  const after = matrix ? transformed(current.model, matrix) : current.model;
  const sides = await Promise.all([
    comparing.run([before, after, tolerance], waiting),
    comparing.run([after, before, tolerance], waiting),
  ]);
  await observer.progress(1);
  return { ...joinSides(...sides, unit, matrix && { matrix, box: current.box }), up: current.up ?? old.up ?? "y" };
}

async function openVersion(input: ListedInput | undefined, observer: LoadObserver, done: number): Promise<Opened> {
  if (!input) return { model: NO_MODEL, box: EMPTY_BOX };
  const progress = (fraction: number) => observer.progress(done + READING * fraction);
  const warn = (message: string): void => {
    if (MISSING_SOURCE.test(message)) throw new Error(message);
    observer.warn(message);
  };
  const scene = await input.open({ warn, progress, skipsPixels: true }).catch((error) => {
    throw MISSING_SOURCE.test(error.message) ? new Error(`${error.message}; ${WHOLE_CHECKOUT}`) : error;
  });
  const why = whyUnfit(instancesOf(scene));
  if (why) throw new Error(`${input.path}: ${why}`);
  return { model: modelOf(scene), box: scene.bounds(), unit: scene.provenance?.unit, up: scene.up };
}
