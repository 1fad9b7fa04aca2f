// From a command's arguments to what a viewer or an export shows.

import { allDemoInputs } from "./demos.js";
import type { InputOptions, ListedInput } from "./listed-input.js";
import type { Joining } from "./sequences.js";
import { joinInputs } from "./sequences.js";
import { isTalkName, talkInput } from "./talk/input.js";

/** As `listInputs`, with each Markdown file as a talk. */
export async function listWithTalks(args: readonly string[], options: InputOptions): Promise<ListedInput[]> {
  // The demos need none of the code that finds and reads files, so the cube starts without it.
  if (args.length === 0 && !options.roots) return allDemoInputs();
  const inputs = await (await import("./inputs.js")).listInputs(args, options);
  return inputs.map((input) => (isTalkName(input.path) ? talkInput(input.path, options) : input));
}

export async function listToShow(
  args: readonly string[],
  settings: Joining,
  options: InputOptions,
): Promise<ListedInput[]> {
  return joinInputs(await listWithTalks(args, options), args, settings, options.isServed);
}
