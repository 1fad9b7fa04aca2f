import type { SceneSource } from "../../scene/source.js";
import { withoutAccents } from "./labels.js";

const folded = (text: string): string => withoutAccents(text).toLowerCase();

/** Gives a way to find the inputs whose names hold every word of a text, whatever the case and accents. */
export function searchAmong(sources: readonly SceneSource[]): (text: string) => SceneSource[] {
  const names = sources.map(({ name }) => folded(name));
  return (text) => {
    const words = folded(text).split(" ").filter(Boolean);
    return sources.filter((_, at) => words.every((word) => names[at].includes(word)));
  };
}
