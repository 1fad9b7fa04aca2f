import type { ViewSettings } from "../viewer/options/table.js";
import type { ListedInput } from "./listed-input.js";

export type Joining = Pick<ViewSettings, "sequence" | "overlay" | "sideBySide">;

export const isComparing = ({ overlay, sideBySide }: Joining): boolean => Boolean(overlay || sideBySide);

/**
 * What is shown of some inputs. Frames are joined into animations: all as one, none, or by default those that look it and
 * are not `named`. Inputs that are compared are then joined into one.
 */
export async function joinInputs(
  inputs: ListedInput[],
  named: readonly string[],
  settings: Joining,
  isServed = false,
): Promise<ListedInput[]> {
  const mayPlay = inputs.length > 1 && (settings.sequence ?? inputs.some(({ name }) => /\d/.test(name)));
  const joined = mayPlay
    ? await (await import("./sequence-input.js")).joinFrames(inputs, named, settings.sequence)
    : inputs;
  if (!isComparing(settings) || joined.length < 2) return joined;
  return [(await import("./comparison-input.js")).joinToCompare(joined, isServed)];
}
