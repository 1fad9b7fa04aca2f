// The tree of parts as `info` prints it.
import type { Row } from "../inspect/wording.js";
import { partTreeOf } from "../scene/part-tree.js";
import type { Scene } from "../scene/scene.js";
import { printable, textWidth } from "../terminal/text.js";

const MOST_ROWS = 100;
const MOST_INDENTS = 12;
/** A longer name pushes only its own count to the right. */
const NAME_COLUMNS = 48;

const grouped = (count: number): string => count.toLocaleString("en");

/** Each part has the number that `--hide` and `--only` know it by. A model that is one nameless part has no rows. */
export function partTreeRows(scene: Scene): Row[] {
  const { branches, leaves } = partTreeOf(scene);
  if (branches.length <= 1 && !branches[0]?.name) return [];
  const listed = branches.slice(0, MOST_ROWS);
  const names = listed.map(({ name, depth }) => "  ".repeat(Math.min(depth, MOST_INDENTS)) + printable(name));
  const width = Math.min(NAME_COLUMNS, Math.max(...names.map(textWidth)));
  const lines = listed.map(({ part }, at) => {
    const number = String(part ? part.index + 1 : "").padStart(String(leaves.length).length);
    const triangles = part?.triangles ? `${grouped(part.triangles)} triangle${part.triangles === 1 ? "" : "s"}` : "";
    return `${number}  ${names[at]}${" ".repeat(Math.max(0, width - textWidth(names[at])))}  ${triangles}`.trimEnd();
  });
  const more = leaves.length - listed.filter(({ part }) => part).length;
  if (more > 0) lines.push(`and ${grouped(more)} more, which --json lists`);
  return [["parts", grouped(leaves.length)], ...lines.map((line): Row => ["", line])];
}
