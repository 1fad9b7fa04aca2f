import type { ViewSettings } from "../viewer/options/table.js";
import { DEFAULT_RATE } from "../viewer/timeline/clips.js";
import type { Input } from "./inputs.js";

/** What `args` were listed as, with frames joined into animations: all as one, none, or by default those that look it. */
export async function withSequences(
  inputs: Input[],
  args: readonly string[],
  { sequence, fps = DEFAULT_RATE }: Pick<ViewSettings, "sequence" | "fps">,
): Promise<Input[]> {
  if (sequence === false || inputs.length < 2 || args.length === 0) return inputs;
  const { joinAll, joinFrames } = await import("./sequence-input.js");
  return sequence ? joinAll(inputs, fps) : joinFrames(inputs, args, fps);
}
