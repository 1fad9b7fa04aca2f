import { bufferOf } from "../../formats/byte.js";
import { triangulate } from "../../inspect/section/regions.js";

/** Fills the outlines in OpenSCAD's SVG, which are polygons with y downwards. Returns a sheet at z = 0, as OFF. */
export function filledOutlines(svg: Uint8Array): Uint8Array {
  const outlines = Array.from(
    bufferOf(svg)
      .toString("latin1")
      .matchAll(/^M ([^z]*)z/gm),
    ([, outline]) => Array.from(outline.matchAll(/([^\s,]+),(\S+)/g), ([, x, y]) => [Number(x), -Number(y)] as const),
  );
  const corners = triangulate(outlines);
  const vertices = new Map<string, number>();
  const indexAt = (at: number): number | undefined => {
    const vertex = `${corners[at]} ${corners[at + 1]} 0\n`;
    if (!vertices.has(vertex)) vertices.set(vertex, vertices.size);
    return vertices.get(vertex);
  };
  const faces: string[] = [];
  for (let at = 0; at < corners.length; at += 6) faces.push(`3 ${indexAt(at)} ${indexAt(at + 2)} ${indexAt(at + 4)}\n`);
  return Buffer.from(`OFF\n${vertices.size} ${faces.length} 0\n${[...vertices.keys(), ...faces].join("")}`);
}
