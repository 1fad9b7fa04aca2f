import type { Primitive } from "../mesh/mesh.js";
import { finishSteps, type Steps } from "../threads/steps.js";
import { checkLimit } from "./limits.js";
import { FormatError, type NamedFile } from "./reader.js";

export type Amounts = Record<Primitive | "nodes", number>;

/** Nodes as a file states them, where one may be used in several places. */
export interface Tree<Node> {
  readonly roots: readonly Node[];
  childrenOf(node: Node): readonly Node[];
  /** What the node holds itself, apart from its children. */
  contentOf(node: Node): Partial<Amounts>;
  nameOf(node: Node): string;
}

/** A few milliseconds of work. */
export const NODES_A_STEP = 256;
const KINDS = ["triangles", "lines", "points", "nodes"] as const;

/** Refuses cycles and whatever would pass a limit once built. Each node is visited once, however often it is used. */
export const checkTree = <Node>(file: NamedFile, tree: Tree<Node>): void => finishSteps(checkTreeInSteps(file, tree));

export function* checkTreeInSteps<Node>(
  file: NamedFile,
  { roots, childrenOf, contentOf, nameOf }: Tree<Node>,
): Steps<void> {
  type Size = Amounts & { levels: number };
  const sizes = new Map<Node, Size | "open">();
  function* sum(nodes: readonly Node[], depth: number): Steps<Size> {
    const total = { triangles: 0, lines: 0, points: 0, nodes: 0, levels: 0 };
    for (const node of nodes) {
      const size = yield* measure(node, depth + 1);
      for (const kind of KINDS) total[kind] += size[kind];
      total.levels = Math.max(total.levels, size.levels);
    }
    return total;
  }
  function* measure(node: Node, depth: number): Steps<Size> {
    const known = sizes.get(node);
    if (known === "open") throw new FormatError(file, `${nameOf(node)} contains itself`);
    checkLimit(file, "levels of nesting", depth - 1 + (known?.levels ?? 1));
    if (known) return known;
    sizes.set(node, "open");
    if (sizes.size % NODES_A_STEP === 0) yield 0;
    const [size, content] = [yield* sum(childrenOf(node), depth), contentOf(node)];
    for (const kind of KINDS) size[kind] += content[kind] ?? 0;
    size.nodes++;
    size.levels++;
    sizes.set(node, size);
    return size;
  }
  const total = yield* sum(roots, 0);
  for (const kind of KINDS) checkLimit(file, kind, total[kind]);
}

type Parent<Child> = { readonly children: readonly Child[] } | undefined;

export const childOf = <Child extends { name: string }>(parent: Parent<Child>, name: string): Child | undefined =>
  parent?.children.find((child) => child.name === name);

export const childrenOf = <Child extends { name: string }>(parent: Parent<Child>, name: string): Child[] =>
  parent?.children.filter((child) => child.name === name) ?? [];
