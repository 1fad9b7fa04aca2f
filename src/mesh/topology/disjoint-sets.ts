import { groupBy } from "../../list/group-by.js";
import { sequence } from "../mesh.js";

/** Union-find over the numbers from 0. */
export class DisjointSets {
  readonly #parents: Uint32Array;

  constructor(count: number) {
    this.#parents = sequence(count);
  }

  /** The member that stands for the whole of this one's set. */
  find(member: number): number {
    const parents = this.#parents;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  }

  unite(one: number, other: number): void {
    this.#parents[this.find(other)] = this.find(one);
  }

  /** Sorts these members by their sets. */
  group(members: Iterable<number>): number[][] {
    return [...groupBy(members, (member) => this.find(member)).values()];
  }
}
