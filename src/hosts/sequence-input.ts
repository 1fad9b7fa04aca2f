// Numbered models as one input that plays.
import { FormatError } from "../formats/reader.js";
import { Hull } from "../scene/hull.js";
import { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { Sequence } from "../viewer/view/sequence.js";
import { findRuns } from "./checkpoints.js";
import type { ListedInput } from "./inputs.js";
import { isAnimation, seriesIn } from "./sequence-rule.js";

/** A viewer measures frames for this long at most, spread over the whole run. An export measures them all. */
const SURVEY_MS = 5000;

/** The same inputs, with one in place of each run of frames that was found in a folder. */
export async function joinFrames(
  inputs: readonly ListedInput[],
  args: readonly string[],
  rate: number,
): Promise<ListedInput[]> {
  const named = new Set(args);
  const found = new Map(inputs.flatMap((input) => (named.has(input.path) ? [] : [[input.path, input] as const])));
  const { others } = await findRuns("", [...found.keys()]);
  const replaced = new Map<ListedInput, ListedInput[]>();
  for (const series of seriesIn(
    others.flatMap((path) => found.get(path) ?? []),
    ({ path }) => path,
  )) {
    if (!(await isAnimation(series))) continue;
    const frames = series.members.map(({ item }) => item);
    for (const frame of frames) replaced.set(frame, []);
    replaced.set(frames[0], [sequenceInput(frames, rate)]);
  }
  return inputs.flatMap((input) => replaced.get(input) ?? input);
}

/** A shell puts `10.obj` before `2.obj`. */
export function joinAll(inputs: readonly ListedInput[], rate: number): ListedInput[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [
    sequenceInput(
      inputs.toSorted((a, b) => compare(a.path, b.path)),
      rate,
    ),
  ];
}

function sequenceInput(frames: readonly ListedInput[], rate: number): ListedInput {
  const [first, second] = frames;
  const others = second.name.split(/(\d+)/);
  const name = first.name
    .split(/(\d+)/)
    .map((piece, at) => (at % 2 && piece !== others[at] ? "#" : piece))
    .join("");
  return {
    name,
    path: first.path.slice(0, first.path.length - first.name.length) + name,
    location: first.location,
    frames,
    get files() {
      return new Set(frames.flatMap(({ files }) => [...files]));
    },
    async namedFiles() {
      const named = new Set<string>();
      for (const frame of frames) for (const file of await frame.namedFiles()) named.add(file);
      return named;
    },
    open: first.open,
    play: (observer) => openSequence(frames, rate, observer),
  };
}

/** A frame that cannot be read is shown empty, as a fluid's first ones often are, so that the rest keep their times. */
async function openSequence(frames: readonly ListedInput[], rate: number, observer: LoadObserver): Promise<Sequence> {
  const [hull, faults] = [new Hull(), new Map<number, FormatError>()];
  const read = (index: number, own: LoadObserver): Promise<Scene> =>
    frames[index].open(own).catch((error) => {
      if (!(error instanceof FormatError)) throw error;
      if (!faults.has(index)) own.warn(`${error.message}; the frame is left empty`);
      faults.set(index, error);
      return new Scene();
    });
  const deadline = observer.preview ? performance.now() + SURVEY_MS : Infinity;
  let example: Scene | undefined;
  for (const [done, index] of coarseToFine(frames.length).entries()) {
    if (done > 2 && example && performance.now() > deadline) break;
    const progress = () => observer.progress(done / frames.length);
    await progress();
    const scene = await read(index, { warn() {}, progress, skipsPixels: true });
    hull.add(scene);
    if (!faults.has(index)) example ??= scene;
  }
  const [fault] = faults.values();
  if (!example) throw fault;
  const more = faults.size > 1 ? `that frame and ${faults.size - 1} more are` : "the frame is";
  if (fault) observer.warn(`${fault.message}; ${more} left empty`);
  // The view is set up from the first frame, so even an empty one must say how the others are to be shown.
  const { up, mode, provenance } = example;
  const first = await read(0, { warn: observer.warn, progress: () => observer.progress(1) });
  return new Sequence(Object.assign(first, { up, mode, provenance }), {
    length: frames.length,
    rate,
    ...hull.finish(),
    read,
  });
}

/** The ends, the middle, the quarters and so on. */
function coarseToFine(count: number): number[] {
  const order = new Set([0, count - 1]);
  for (let step = 2 ** Math.floor(Math.log2(count)); step >= 1; step /= 2) {
    for (let index = step; index < count; index += step) order.add(index);
  }
  return [...order];
}
