import { basename, resolve } from "node:path";
import type { LoadObserver } from "../../scene/source.js";
import { filesFrom, type InputOptions, type ListedInput, listInputs } from "../inputs.js";
import type { Talk } from "./talk.js";

export const isTalkName = (path: string): boolean => /\.(md|markdown)$/i.test(path);

/** As `listInputs`, with each Markdown file as a talk. One that `isServed` reads only from its folder and the roots. */
export async function listWithTalks(
  args: readonly string[],
  options: InputOptions,
  isServed = false,
): Promise<ListedInput[]> {
  const inputs = await listInputs(args, options);
  return inputs.map((input) => (isTalkName(input.path) ? talkInput(input.path, options, isServed) : input));
}

function talkInput(path: string, options: InputOptions, isServed: boolean): ListedInput {
  let talk: Talk | undefined;
  const play: NonNullable<ListedInput["play"]> = async (observer, choose) => {
    const { Talk } = await import("./talk.js");
    talk ??= new Talk(path, options, isServed);
    return talk.open(observer, choose);
  };
  return Object.assign(
    filesFrom(() => talk?.files ?? [resolve(path)]),
    {
      path,
      name: basename(path),
      namedFiles: async () => talk?.namedFiles() ?? new Set([resolve(path)]),
      open: async (observer: LoadObserver) => (await play(observer)).scene,
      play,
    },
  );
}
