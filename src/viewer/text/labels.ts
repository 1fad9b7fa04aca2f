// The names under thumbnails.
import { textWidth } from "../../terminal/text.js";
import { shortened } from "./spans.js";

const lastStep = (name: string): string => name.replace(/^.*[/\\](?=.)/s, "");

/** Gives a way to fit any of these names to a width. A long one loses its folders first, unless they tell it apart. */
export function labelsAmong(names: readonly string[]): (name: string, width: number) => string {
  const counts = new Map<string, number>();
  for (const own of names.map(lastStep)) counts.set(own, (counts.get(own) ?? 0) + 1);
  return (name, width) => {
    const dropsFolders = textWidth(name) > width && counts.get(lastStep(name)) === 1;
    return shortened(dropsFolders ? lastStep(name) : name, width);
  };
}

/** What stands in place of the picture of a model that does not open. */
export const BROKEN = "cannot be shown";
