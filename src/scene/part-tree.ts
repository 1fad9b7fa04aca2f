// A scene's parts, in the assemblies that hold them.
import { Memos } from "../memo/memo.js";
import type { SceneNode } from "./node.js";
import { type Part, partsOf } from "./parts.js";
import type { Scene } from "./scene.js";

/** A part, or an assembly of them. */
export interface Branch {
  /** Empty for a part that the file gives no name. */
  readonly name: string;
  /** Undefined for an assembly. */
  readonly part: Part | undefined;
  readonly parent: Branch | undefined;
  readonly depth: number;
  /** It is `branches[start]` of its tree, and what it holds follows it, up to `end`. */
  readonly start: number;
  readonly end: number;
}

/** Names a branch in plain text, and names the same one in a new version of the file. */
export type BranchPath = string;

interface Draft {
  readonly name: string;
  readonly part?: Part;
  readonly children: Draft[];
}

const trees = new Memos<Scene, PartTree>();

/** Kept until nodes are added or removed. */
export function partTreeOf(scene: Scene): PartTree {
  const parts = partsOf(scene);
  return trees.of(scene, [parts], () => new PartTree(parts));
}

export class PartTree {
  /** Each assembly comes before what it holds. */
  readonly branches: Branch[] = [];
  /** By the index of the part. */
  readonly leaves: Branch[] = [];
  /** What each assembly, or the top of the tree, holds under each name. Names repeat, as those of a product's screws do. */
  readonly #namesakes = new Map<Branch | undefined, Map<string, Branch[]>>();

  constructor(parts: readonly Part[]) {
    const pending: [Draft, Branch | undefined][] = nest(parts)
      .reverse()
      .map((draft) => [draft, undefined]);
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [{ name, part, children }, parent] = next;
      const start = this.branches.length;
      const branch = { name, part, parent, depth: parent ? parent.depth + 1 : 0, start, end: start + 1 };
      this.branches.push(branch);
      if (part) this.leaves[part.index] = branch;
      const siblings = this.#namesakes.get(parent) ?? new Map<string, Branch[]>();
      this.#namesakes.set(parent, siblings);
      if (!siblings.get(name)?.push(branch)) siblings.set(name, [branch]);
      for (const child of children.reverse()) pending.push([child, branch]);
    }
    for (const { parent, end } of this.branches.toReversed()) {
      if (parent) Object.assign(parent, { end: Math.max(parent.end, end) });
    }
  }

  partsIn({ start, end }: Branch): Part[] {
    const parts: Part[] = [];
    for (let at = start; at < end; at++) {
      const { part } = this.branches[at];
      if (part) parts.push(part);
    }
    return parts;
  }

  pathOf(branch: Branch): BranchPath {
    const steps: [name: string, namesakesBefore: number | undefined][] = [];
    for (let step: Branch | undefined = branch; step; step = step.parent) {
      steps.push([step.name, this.#namesakes.get(step.parent)?.get(step.name)?.indexOf(step)]);
    }
    return JSON.stringify(steps.reverse());
  }

  /** Undefined if this version of the file has nothing there. */
  at(path: BranchPath | undefined): Branch | undefined {
    let branch: Branch | undefined;
    for (const [name, namesakesBefore] of JSON.parse(path ?? "[]")) {
      branch = this.#namesakes.get(branch)?.get(name)?.[namesakesBefore];
      if (!branch) return undefined;
    }
    return branch;
  }
}

/** One without a name goes by its number. */
export const labelOf = ({ name, part }: Branch): string => name || `part ${(part?.index ?? 0) + 1}`;

/** A part that has others attached to it goes into their assembly, which has its name. */
function nest(parts: readonly Part[]): Draft[] {
  const top: Draft[] = [];
  const holders = new Set(parts.flatMap(({ assemblies }) => assemblies));
  const drafts = new Map<SceneNode, Draft>();
  for (const part of parts) {
    const own = part.pieces[0].object.partOf;
    const isHolder = holders.has(own) && !part.assemblies.includes(own);
    let siblings = top;
    for (const node of isHolder ? [...part.assemblies, own] : part.assemblies) {
      const draft = drafts.get(node) ?? { name: node.name, children: [] };
      if (!drafts.has(node)) siblings.push(draft);
      drafts.set(node, draft);
      siblings = draft.children;
    }
    siblings.push({ name: part.name, part, children: [] });
  }
  return top;
}
