import type { ViewSettings } from "../viewer/options/table.js";
import { DEFAULT_RATE } from "../viewer/view/input.js";
import type { ListedInput } from "./inputs.js";

/** The inputs, with frames joined into animations: all as one, none, or by default those that look it and are not `named`. */
export async function withSequences(
  inputs: ListedInput[],
  named: readonly string[],
  { sequence, fps = DEFAULT_RATE }: Pick<ViewSettings, "sequence" | "fps">,
): Promise<ListedInput[]> {
  for (const input of inputs) input.rate = fps;
  if (sequence === false || inputs.length < 2) return inputs;
  if (!sequence && !inputs.some(({ name }) => /\d/.test(name))) return inputs;
  const { joinAll, joinFrames } = await import("./sequence-input.js");
  return sequence ? joinAll(inputs, fps) : joinFrames(inputs, named, fps);
}
