// The units of a coordinate system in well-known text, version 1 or 2 (ISO 19162).

/** x and y are either lengths or angles. Whatever the file does not state is undefined. */
export interface Units {
  /** In metres. */
  readonly length?: number;
  readonly degrees?: number;
  /** The unit of z, in metres. */
  readonly height?: number;
}

/** `KEYWORD["name", 1, CHILD[...]]` */
interface Node {
  readonly keyword: string;
  readonly values: string[];
  readonly children: Node[];
}

const LONGEST_TEXT = 2 ** 16;
const HORIZONTAL = /^(PROJ(ECTED)?|GEOG(RAPHIC)?|GEOD(ETIC)?|GEOC|LOCAL_|ENG(INEERING)?)CR?S$/;
const VERTICAL = /^VERT(ICAL|_)?CR?S$/;

/** Every node, in the order of the text, so that a system comes before the one that it is based on. */
function parse(text: string): Node[] {
  const [nodes, open]: Node[][] = [[], []];
  for (const [token, word, bracket] of text.slice(0, LONGEST_TEXT).matchAll(/"[^"]*"|([\w.+-]+)\s*([[(])?|[\])]/g)) {
    if (bracket) {
      const node = { keyword: word.toUpperCase(), values: [], children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
      nodes.push(node);
    } else if (token === "]" || token === ")") open.pop();
    else open.at(-1)?.values.push(word ?? token);
  }
  return nodes;
}

const childrenOf = (node: Node | undefined, keyword: RegExp): Node[] =>
  node?.children.filter((child) => keyword.test(child.keyword)) ?? [];

/** In metres or radians. */
function unitIn(node: Node | undefined, keyword = /^(LENGTH|ANGLE)?UNIT$/): number | undefined {
  const size = Number(childrenOf(node, keyword)[0]?.values[1]);
  return size > 0 && size < Infinity ? size : undefined;
}

export function unitsInWkt(text: string): Units {
  const nodes = parse(text);
  const [horizontal, vertical] = [HORIZONTAL, VERTICAL].map((kind) => nodes.find(({ keyword }) => kind.test(keyword)));
  const axes = childrenOf(horizontal, /^AXIS$/);
  const unit = unitIn(axes[0]) ?? unitIn(horizontal);
  const isGeographic =
    horizontal?.keyword.startsWith("GEOG") || /^ellipsoidal$/i.test(childrenOf(horizontal, /^CS$/)[0]?.values[0] ?? "");
  const height = unitIn(childrenOf(vertical, /^AXIS$/)[0]) ?? unitIn(vertical) ?? unitIn(axes[2], /^(LENGTH)?UNIT$/);
  // Texts give a degree to as few as nine digits, which would move a point by centimetres.
  const degrees = Number((((unit ?? Math.PI / 180) * 180) / Math.PI).toPrecision(6));
  return isGeographic ? { degrees, height } : { length: unit, height };
}
