import type { ViewSettings } from "../viewer/options/table.js";
import { DEFAULT_RATE } from "../viewer/view/input.js";
import type { ListedInput } from "./inputs.js";

export type Joining = Pick<ViewSettings, "sequence" | "fps" | "overlay" | "sideBySide">;

export const isComparing = ({ overlay, sideBySide }: Joining): boolean => Boolean(overlay || sideBySide);

/** What is shown of some inputs: their frames are joined into animations, and then all into one if they are compared. */
export async function joinInputs(
  inputs: ListedInput[],
  named: readonly string[],
  settings: Joining,
  isServed = false,
): Promise<ListedInput[]> {
  const joined = await withSequences(inputs, named, settings);
  if (!isComparing(settings) || joined.length < 2) return joined;
  return [(await import("./comparison-input.js")).joinToCompare(joined, settings.fps ?? DEFAULT_RATE, isServed)];
}

/** The inputs, with frames joined into animations: all as one, none, or by default those that look it and are not `named`. */
async function withSequences(
  inputs: ListedInput[],
  named: readonly string[],
  { sequence, fps = DEFAULT_RATE }: Joining,
): Promise<ListedInput[]> {
  for (const input of inputs) input.rate = fps;
  if (sequence === false || inputs.length < 2) return inputs;
  if (!sequence && !inputs.some(({ name }) => /\d/.test(name))) return inputs;
  const { joinAll, joinFrames } = await import("./sequence-input.js");
  return sequence ? joinAll(inputs, fps) : joinFrames(inputs, named, fps);
}
