import { basename, resolve } from "node:path";
import type { InputOptions, ListedInput } from "../listed-input.js";
import type { Talk } from "./talk.js";

export const isTalkName = (path: string): boolean => /\.(md|markdown)$/i.test(path);

/** The talk is read, and the code for that is loaded, only when it is opened. */
export function talkInput(path: string, options: InputOptions): ListedInput {
  let talk: Talk | undefined;
  const play: NonNullable<ListedInput["play"]> = async (observer, choose) => {
    const { Talk } = await import("./talk.js");
    talk ??= new Talk(path, options);
    return talk.open(observer, choose);
  };
  return {
    path,
    name: basename(path),
    files: () => [resolve(path), ...(talk?.files() ?? [])],
    mentions: async () => talk?.mentions() ?? [],
    open: async (observer) => (await play(observer)).scene,
    play,
  };
}
