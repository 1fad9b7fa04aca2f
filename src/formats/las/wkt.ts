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
const METRES_A_DEGREE = 111_132;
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

/**
 * Surveys in feet are often labelled with the metric twin of their system. A conic system is made for the band between
 * its standard parallels, so a northing shows that: in the stated unit it lies far from the band, and in `other` on it.
 */
function isReallyIn(other: number, stated: number, northing: number, nodes: readonly Node[]): boolean {
  const parameters = (name: RegExp): number[] =>
    nodes
      .filter(({ keyword, values }) => keyword === "PARAMETER" && name.test(values[0]))
      .map(({ values }) => Number(values[1]));
  const [[origin], [first, second], [falseNorthing = 0]] = [
    /latitude.of.(false.)?origin/i,
    /standard.parallel/i,
    /northing/i,
  ].map(parameters);
  /** From the middle of the band, in widths of it. NaN for a system that is not conic. */
  const distanceIn = (unit: number): number => {
    const latitude = origin + (unit * northing - stated * falseNorthing) / METRES_A_DEGREE;
    return Math.abs((latitude - (first + second) / 2) / (second - first));
  };
  return distanceIn(stated) > 1.5 && distanceIn(other) < 0.75;
}

/** `northing` is the y of some place in the file. */
export function unitsInWkt(text: string, northing: number): Units {
  const nodes = parse(text);
  const [horizontal, vertical] = [HORIZONTAL, VERTICAL].map((kind) => nodes.find(({ keyword }) => kind.test(keyword)));
  const axes = childrenOf(horizontal, /^AXIS$/);
  const unit = unitIn(axes[0]) ?? unitIn(horizontal);
  const isGeographic =
    horizontal?.keyword.startsWith("GEOG") || /^ellipsoidal$/i.test(childrenOf(horizontal, /^CS$/)[0]?.values[0] ?? "");
  const height = unitIn(childrenOf(vertical, /^AXIS$/)[0]) ?? unitIn(vertical) ?? unitIn(axes[2], /^(LENGTH)?UNIT$/);
  // Texts give a degree to as few as nine digits, which would move a point by centimetres.
  const degrees = Number((((unit ?? Math.PI / 180) * 180) / Math.PI).toPrecision(6));
  if (isGeographic) return { degrees, height };
  return { length: unit && height && isReallyIn(height, unit, northing, nodes) ? height : unit, height };
}
