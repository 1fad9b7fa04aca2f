import type { InputSource } from "../../view/input.js";

const folded = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();

/** Gives a way to find the inputs whose names hold every word of a text, whatever the case and accents. */
export function searchAmong(sources: readonly InputSource[]): (text: string) => InputSource[] {
  const names = sources.map(({ name }) => folded(name));
  return (text) => {
    const words = folded(text).split(" ").filter(Boolean);
    return sources.filter((_, at) => words.every((word) => names[at].includes(word)));
  };
}
