// Surveys the frames of a sequence, so that one view fits them all.

import { FormatError } from "../formats/reader.js";
import { colorChoices } from "../scene/color-by.js";
import { Hull } from "../scene/hull.js";
import { type Frames, Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { summaryOfValues } from "../scene/value-survey.js";
import { Input } from "../viewer/view/input.js";
import { Sequence } from "../viewer/view/sequence.js";

/** A viewer measures frames for this long at most, spread over the whole run. An export measures them all. */
const SURVEY_MS = 5000;

export interface FrameFault extends FormatError {
  /** What the frame can still show, if it is made of several models. */
  readonly rest?: Scene;
}

/** A frame that cannot be read is shown empty, as a fluid's first ones often are, so that the rest keep their times. */
export async function openSequence(frames: Frames, rate: number, observer: LoadObserver): Promise<Input> {
  const [hull, faults] = [new Hull(), new Map<number, FormatError>()];
  const read = (index: number, own: LoadObserver, warnsOfFault = true): Promise<Scene> =>
    frames.read(index, own).catch((error) => {
      if (!(error instanceof FormatError)) throw error;
      if (warnsOfFault && !faults.has(index)) own.warn(`${error.message}; the frame is left empty`);
      faults.set(index, error);
      return (error as FrameFault).rest ?? new Scene();
    });
  const first = await read(0, { warn: observer.warn, progress: () => observer.progress(0) }, false);
  const deadline = observer.preview ? performance.now() + SURVEY_MS : Infinity;
  const values = new Map<string, number[]>();
  let example: Scene | undefined;
  for (const [done, index] of coarseToFine(frames.length).entries()) {
    if (done > 2 && example && performance.now() > deadline) break;
    const progress = () => observer.progress(done / frames.length);
    await progress();
    const scene = index === 0 ? first : await read(index, { warn() {}, progress, skipsPixels: true });
    hull.add(scene);
    for (const property of colorChoices(scene)) {
      const summary = summaryOfValues(scene, property);
      if (summary.length > 0 && !values.get(property)?.push(...summary)) values.set(property, summary);
    }
    if (!faults.has(index)) example ??= scene;
  }
  const [fault] = faults.values();
  if (!example) throw fault;
  const more = faults.size > 1 ? `that frame and ${faults.size - 1} more are` : "the frame is";
  if (fault) observer.warn(`${fault.message}; ${more} left empty`);
  // The view is set up from the first frame, so even an empty one must say how the others are to be shown.
  const { up, mode, provenance } = example;
  const spanning = hull.finish();
  const sequence = new Sequence(Object.assign(first, { up, mode, provenance }), {
    length: frames.length,
    rate,
    hull: spanning.hull,
    extent: { ...spanning.extent, values },
    read,
  });
  return new Input(first, sequence);
}

/** The ends, the middle, the quarters and so on. */
function coarseToFine(count: number): number[] {
  const order = new Set([0, count - 1]);
  for (let step = 2 ** Math.floor(Math.log2(count)); step >= 1; step /= 2) {
    for (let index = step; index < count; index += step) order.add(index);
  }
  return [...order];
}
