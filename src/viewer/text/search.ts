/** The same for texts that differ only in case or in accents. */
export const folded = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();

/** Finds the items whose names hold every word of a text, whatever the case and accents. */
export type TextSearch<Item> = (text: string) => Item[];

export function searchAmong<Item>(items: readonly Item[], nameOf: (item: Item) => string): TextSearch<Item> {
  const names = items.map((item) => folded(nameOf(item)));
  return (text) => {
    const words = folded(text).split(" ");
    return items.filter((_, at) => words.every((word) => names[at].includes(word)));
  };
}
