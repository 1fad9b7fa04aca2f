import { groupBy } from "../../list/group-by.js";
import type { PartName } from "../shapes.js";

/** The parts of both versions in one list, and the index in it of each of the old version's. */
export interface Counterparts {
  readonly parts: readonly PartName[];
  readonly ofOld: readonly number[];
}

/** The new version's parts keep their indices. Namesakes are matched in order, and a model of one part may be renamed. */
export function findCounterparts(old: readonly PartName[], current: readonly PartName[]): Counterparts {
  const waiting = groupBy([...current.keys()].reverse(), (index) => current[index].name);
  const matches = old.map(({ name }) => waiting.get(name)?.pop());
  const isRenamed = old.length === 1 && current.length === 1;
  const parts = [...current];
  const ofOld = matches.map((match, index) => match ?? (isRenamed ? 0 : parts.push(old[index]) - 1));
  return { parts, ofOld };
}
