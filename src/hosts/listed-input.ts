// An input that has been named but not opened, and the ways to open it.

import { resolve, sep } from "node:path";
import type { Preset } from "../formats/demos/index.js";
import type { Frames } from "../scene/scene.js";
import type { LoadObserver, SceneSource } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import type { InputSource, StepChoice } from "../viewer/view/input.js";
import { DEFAULT_RATE, Input, stepAskedFor } from "../viewer/view/input.js";
import type { Reach } from "./reach.js";

export interface ListedInput extends SceneSource {
  /** As the user gave it, with the way down from there if that was a folder. */
  readonly path: string;
  /** The path below the folder that was given, or else the file's own name. It tells nothing about the machine. */
  readonly name: string;
  /** The absolute paths that the last `open` read or looked for; before that, the file itself. */
  files(): string[];
  /** The paths that it names, whether or not it reads them. Only for an input that may name more than `files`. */
  mentions?(): Promise<string[]>;
  readonly preset?: Preset;
  readonly hints?: InputSource["hints"];
  /** For a script. `open` then gives only its first scene. */
  readonly play?: InputSource["open"];
  /** For an input that is made of several, in turn or side by side. `open` then gives only its first frame. */
  openFrames?(observer: LoadObserver): Promise<Frames>;
  /** For the same: what to name on a command line. */
  readonly paths?: readonly string[];
  /** For the checkpoints of a training run: what stays the same when `path` and `name` move on to a newer one. */
  readonly pattern?: string;
}

export interface InputOptions {
  /** Further folders that models may read from. */
  readonly roots?: readonly string[];
  /** Assignments for OpenSCAD programs, each as NAME=VALUE. */
  readonly define?: readonly string[];
  /** Lets models read from any folder, for output that only the user sees. */
  readonly unconfined?: boolean;
  /** For the inputs of a talk that is served: nothing outside this is read, whatever names it. */
  readonly within?: Reach;
  /** For what a server shows. A talk then reads only from its folder and the roots, and no name tells of other folders. */
  readonly isServed?: boolean;
  /** A folder without models is then an input that fails to open. This collects each path that the list depends on. */
  readonly watched?: Set<string>;
}

/**
 * Opens an input to be shown or filmed, with all of its scenes. Any frames that it has play at `fps`. By default, a
 * script opens at the step that the settings ask for.
 */
export async function playInput(
  input: ListedInput,
  observer: LoadObserver,
  { fps = DEFAULT_RATE, ...start }: Pick<ViewSettings, "fps" | "step" | "time"> = {},
  choose: StepChoice = (steps) => stepAskedFor(steps, start),
): Promise<Input> {
  if (input.play) return input.play(observer, choose);
  const frames = await framesOf(input, observer);
  if (frames.length === 1) return Input.of(await frames.read(0, observer));
  return (await import("./open-sequence.js")).openSequence(frames, fps, observer);
}

/** Numbered files, or the models that one file holds. Any other input is a single frame. */
export async function framesOf(input: ListedInput, observer: LoadObserver): Promise<Frames> {
  if (input.openFrames) return input.openFrames(observer);
  const first = await input.open(observer);
  const { frames } = first;
  return {
    length: frames?.length ?? 1,
    read: async (index, own) => (frames && index > 0 ? frames.read(index, own) : first),
  };
}

/** What a viewer on the user's own terminal needs of an input. */
export function sourceOf(input: ListedInput, fps?: number, name = input.name): InputSource {
  const { location, hints } = input;
  let readAt = Infinity;
  return {
    name,
    location,
    hints,
    paths: input.paths ?? [input.path],
    namedFiles: () => namedFiles(input),
    untilChanged: async (signal) => (await import("./until-changed.js")).untilChanged(input.files(), readAt, signal),
    open(observer, choose) {
      readAt = Date.now();
      return playInput(input, observer, { fps }, choose);
    },
  };
}

/** The same for several, with names that tell them apart. */
export const sourcesOf = (inputs: readonly ListedInput[], fps?: number): InputSource[] =>
  distinctNames(inputs).map((name, at) => sourceOf(inputs[at], fps, name));

/** All that an input reads or names, which nothing may overwrite. */
export const namedFiles = async (input: ListedInput): Promise<string[]> => [
  ...input.files(),
  ...((await input.mentions?.()) ?? []),
];

/** The files of an input that is made of others. */
export function filesOfAll(inputs: readonly ListedInput[]): Required<Pick<ListedInput, "files" | "mentions">> {
  return {
    files: () => [...new Set(inputs.flatMap((input) => input.files()))],
    async mentions() {
      const named: string[][] = [];
      for (const input of inputs) named.push((await input.mentions?.()) ?? []);
      return named.flat();
    },
  };
}

/** Each input's name, led by as many of the folders above it as tell it from the others. For the user's eyes only. */
export function distinctNames(inputs: readonly ListedInput[]): string[] {
  const names = inputs.map(({ name }) => name);
  const paths = inputs.map(({ path, name, location }) => (location?.isDemo || path === "-" ? name : resolve(path)));
  for (let isGrowing = true; isGrowing; ) {
    const owners = new Map(names.map((name, at) => [name, paths[at]]));
    const shared = new Set(names.filter((name, at) => owners.get(name) !== paths[at]));
    isGrowing = false;
    for (const [at, name] of names.entries()) {
      if (!shared.has(name)) continue;
      const longer = paths[at].split(sep).slice(-name.split(sep).length - 1);
      names[at] = longer.join(sep);
      isGrowing ||= names[at] !== name;
    }
  }
  return names;
}
