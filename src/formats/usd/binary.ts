// USD's binary form, usdc, which is also called a crate: six tables that give the tree, and values that are read on demand.
import type { Steps } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { NODES_A_STEP } from "../tree.js";
import { BinaryValues, type PathNode } from "./binary-values.js";
import { CrateCursor } from "./cursor.js";
import { asTexts, PrimSpec, type SpecFields, specIn } from "./layer.js";

/** The first in which the tables are packed. It dates from 2017. */
const OLDEST_MINOR_VERSION = 4;
const END_OF_SET = -1;
/** No spec has nearly so many. */
const MOST_FIELDS = 256;

export function* readUsdBinary(file: InputFile): Steps<PrimSpec> {
  const cursor = new CrateCursor(file);
  const [major, minor] = cursor.take(16).subarray(8);
  if (major > 0 || minor < OLDEST_MINOR_VERSION) {
    throw new FormatError(file, `rastty does not read version ${major}.${minor} of binary USD; convert it with usdcat`);
  }
  cursor.at = cursor.int64();
  const sections = new Map(
    cursor.list(() => {
      const entry = cursor.take(32);
      return [entry.toString("latin1", 0, 16).split("\0")[0], Number(entry.readBigInt64LE(16))];
    }),
  );
  /** Goes to a table, and returns its number of rows. */
  const open = (name: string): number => {
    cursor.at = sections.get(name) ?? cursor.fail(`it has no table of ${name.toLowerCase()}`);
    return rowCount();
  };
  const rowCount = (): number => {
    const rows = cursor.int64();
    checkLimit(file, "USD prims and properties", rows);
    return rows < 0 ? cursor.fail("a length is negative") : rows;
  };

  const tokenCount = open("TOKENS");
  const tokenBytes = cursor.int64();
  checkLimit(file, "bytes of USD text", tokenBytes);
  const tokens = cursor.unpacked(tokenBytes).toString().split("\0", tokenCount);
  const strings = cursor.list(() => tokens[cursor.uint32()], open("STRINGS"));
  const names = cursor.integers(open("FIELDS"));
  const handles = cursor.unpacked(8 * names.length);
  if (handles.length < 8 * names.length) cursor.fail("there are too few fields");
  const sets = cursor.integers(open("FIELDSETS"));
  open("PATHS");
  const paths = readPaths(cursor, rowCount(), tokens);
  const specCount = open("SPECS");
  const [specPaths, specSets] = [cursor.integers(specCount), cursor.integers(specCount)];

  const values = new BinaryValues(cursor, minor, { tokens, strings, paths });
  const fieldsFrom = (start: number): SpecFields => ({
    get(name) {
      for (let at = start; at < start + MOST_FIELDS && (sets[at] ?? END_OF_SET) !== END_OF_SET; at++) {
        if (tokens[names[sets[at]]] === name) return values.of(handles.readBigUInt64LE(8 * sets[at]));
      }
      return undefined;
    },
  });
  const fields = new Map<PathNode | undefined, SpecFields>();
  for (const [at, path] of specPaths.entries()) fields.set(paths.get(path), fieldsFrom(specSets[at]));
  return yield* treeOf(paths, fields);
}

/**
 * Paths come depth first, each as its last name, which is negated for a property. A jump of -2 ends a branch. With -1
 * the next is a child, with 0 a sibling, and with more it is a child and a sibling lies that far on.
 */
function readPaths(cursor: CrateCursor, count: number, tokens: readonly string[]): Map<number, PathNode> {
  const [numbers, names, jumps] = [0, 1, 2].map(() => cursor.integers(count));
  const [paths, parents] = [new Map<number, PathNode>(), new Map<number, PathNode | undefined>()];
  for (const [at, jump] of jumps.entries()) {
    const parent = parents.get(at);
    if (at > 0 && !parent) cursor.fail("its paths do not make a tree");
    const node = { parent, name: tokens[Math.abs(names[at])] ?? "", isProperty: names[at] < 0 };
    paths.set(numbers[at], node);
    parents.delete(at);
    if (jump > 0 || jump === -1) parents.set(at + 1, node);
    if (jump >= 0) parents.set(at + Math.max(1, jump), parent);
  }
  return paths;
}

function* treeOf(paths: ReadonlyMap<number, PathNode>, fields: ReadonlyMap<unknown, SpecFields>): Steps<PrimSpec> {
  const [root, specs] = [new PrimSpec(), new Map<PathNode | undefined, PrimSpec>()];
  let done = 0;
  for (const node of paths.values()) {
    if (++done % NODES_A_STEP === 0) yield done / paths.size;
    const [own, parent] = [fields.get(node), specs.get(node.parent)];
    if (!own || (node.parent && !parent)) continue;
    if (node.isProperty) {
      parent?.properties.set(node.name, own);
      continue;
    }
    const variant = /^\{(.*)\}$/.exec(node.name)?.[1];
    const spec = parent ? specIn(variant ? parent.variants : parent.children, variant ?? node.name) : root;
    spec.fields = own;
    // The paths are sorted, so this gives the children their author's order.
    for (const name of asTexts(own.get("primChildren"))) specIn(spec.children, name);
    specs.set(node, spec);
  }
  return root;
}
