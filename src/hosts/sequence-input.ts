// Numbered models as one input that plays.

import { findRuns } from "./checkpoints.js";
import type { ListedInput } from "./listed-input.js";
import { filesOfAll } from "./listed-input.js";
import { naturalOrder } from "./paths.js";
import { readHead } from "./read-file.js";
import { isAnimation, seriesIn } from "./sequence-rule.js";

/** The same inputs, with one in place of each run of frames that was found in a folder, or of all of them. */
export async function joinFrames(
  inputs: readonly ListedInput[],
  args: readonly string[],
  joinsAll = false,
): Promise<ListedInput[]> {
  if (joinsAll) return [sequenceInput(inputs.toSorted((a, b) => naturalOrder(a.path, b.path)))];
  const named = new Set(args);
  const found = new Map(inputs.flatMap((input) => (named.has(input.path) ? [] : [[input.path, input] as const])));
  const { others } = await findRuns("", [...found.keys()], (path) => headOf(found.get(path) as ListedInput));
  const replaced = new Map<ListedInput, ListedInput[]>();
  for (const series of seriesIn(
    others.flatMap((path) => found.get(path) ?? []),
    ({ path }) => path,
  )) {
    if (!(await isAnimation(series))) continue;
    const frames = series.members.map(({ item }) => item);
    for (const frame of frames) replaced.set(frame, []);
    replaced.set(frames[0], [sequenceInput(frames)]);
  }
  return inputs.flatMap((input) => replaced.get(input) ?? input);
}

async function headOf({ path, location }: ListedInput): Promise<Buffer> {
  if (location?.entry === undefined) return readHead(path);
  const { headIn, openArchive } = await import("./zip-models.js");
  return headIn(await openArchive(location.path), location.entry);
}

function sequenceInput(frames: readonly ListedInput[]): ListedInput {
  const [first, second] = frames;
  const others = second.name.split(/(\d+)/);
  const name = first.name
    .split(/(\d+)/)
    .map((piece, at) => (at % 2 && piece !== others[at] ? "#" : piece))
    .join("");
  return {
    ...filesOfAll(frames),
    name,
    path: first.path.slice(0, first.path.length - first.name.length) + name,
    location: first.location,
    paths: frames.map(({ path }) => path),
    open: first.open,
    openFrames: async () => ({ length: frames.length, read: (index, observer) => frames[index].open(observer) }),
  };
}
