// Choosing one of a file's animations or cameras, by its name or its number from 1.

export interface Named {
  readonly name: string;
}

const MOST_LISTED = 30;

/** It throws an error that lists the choices. */
export function indexNamed(items: readonly Named[], wanted: string, noun: string): number {
  const named = items.findIndex(({ name }) => name === wanted);
  const index = named >= 0 ? named : Number(wanted) - 1;
  if (items[index]) return index;
  const choices = items.slice(0, MOST_LISTED).map(({ name }, at) => name || at + 1);
  if (items.length > MOST_LISTED) choices.push(`or a number up to ${items.length}`);
  const advice = items.length > 0 ? `choose from: ${choices.join(", ")}` : "the model has none";
  throw new Error(`no ${noun} "${wanted}"; ${advice}`);
}

/** What to give `indexNamed` to get this one: its name, if that can be typed and no earlier one has it. */
export function nameFor(items: readonly Named[], index: number): string {
  const { name } = items[index];
  const isUsable = /^\P{C}+$/u.test(name) && items.findIndex((item) => item.name === name) === index;
  return isUsable ? name : String(index + 1);
}

export const namesOf = (items: readonly Named[]): string[] => items.map((_, index) => nameFor(items, index));
