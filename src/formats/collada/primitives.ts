// A primitive's <p> lists a tuple of indices for each corner. This sorts those corners into triangles or lines.

import earcut from "earcut";
import { coordinatesAbout } from "../../math/axis.js";
import * as vec3 from "../../math/vec3.js";
import { topologyIndices } from "../../mesh/topologies.js";
import { Growing } from "../growing.js";
import { LIMITS, overLimit } from "../limits.js";
import type { Omissions } from "../omissions.js";
import { finishFans } from "../polygons.js";
import type { XmlNode } from "../xml/document.js";
import { wholeNumberIn } from "./sources.js";

export const PRIMITIVE_ELEMENTS = {
  triangles: ["triangles", "polylist", "polygons", "tristrips", "trifans"],
  lines: ["lines", "linestrips"],
};

export interface TupleCorners {
  /** Every <p>, joined. */
  readonly tuples: Float64Array;
  /** For each corner of each triangle or line: where its tuple starts, and its vertex. */
  readonly starts: Uint32Array;
  readonly vertices: Uint32Array;
  readonly diagonals: Uint8Array;
}

/** `stride` is the length of a tuple, and `offset` the place of the vertex in it. */
export function readCorners(
  element: XmlNode,
  { stride, offset }: { stride: number; offset: number },
  positions: Float64Array,
  omissions: Omissions,
): TupleCorners {
  const tuples = new Growing(Float64Array);
  const [starts, fans] = [new Growing(Uint32Array), new Growing(Uint32Array)];
  const vertexAt = (corner: number): number => tuples.values[stride * corner + offset];
  const add = (corner: number): void => starts.push(stride * corner);

  /** Returns the first of a list's corners, and their number. */
  const read = (list: XmlNode): [first: number, size: number] => {
    const numbers = list.numbers();
    if (numbers.length % stride > 0)
      throw list.fault(`each corner needs ${stride} indices, but there are ${numbers.length} in all`);
    for (let at = offset; at < numbers.length; at += stride) {
      if (numbers[at] >>> 0 === numbers[at] && 3 * numbers[at] < positions.length) continue;
      throw list.fault(
        `a corner uses vertex ${numbers[at]}, but the mesh has ${positions.length / 3}, numbered from 0`,
      );
    }
    tuples.append(numbers);
    return [(tuples.length - numbers.length) / stride, numbers.length / stride];
  };
  const addFan = (first: number, size: number, isPolygon = true): void => {
    if (size < 3) omissions.add("faces", () => element.fault(`a face needs 3 corners, but has ${size}`));
    if (isPolygon && size > LIMITS["corners in one face"]) throw element.fault(overLimit("corners in one face"));
    if (isPolygon && size > 3) fans.append([starts.length / 3, size]);
    for (let corner = first + 2; corner < first + size; corner++) {
      add(first);
      add(corner - 1);
      add(corner);
    }
  };
  const checkHeld = (stated: number, what: string, held: number): void => {
    if (stated > held) throw element.fault(`<${element.name}> states ${stated} ${what}, but holds ${held}`);
  };

  const lists = element.all("p").map(read);
  const total = tuples.length / stride;
  if (element.name === "triangles" || element.name === "lines") {
    const size = element.name === "lines" ? 2 : 3;
    checkHeld(wholeNumberIn(element, "count", 0), element.name, Math.floor(total / size));
    for (let corner = 0; corner < total - (total % size); corner++) add(corner);
  } else if (element.name === "polylist") {
    const sizes = element.find("vcount")?.numbers() ?? new Float64Array();
    if (sizes.some((size) => size >>> 0 !== size)) throw element.fault("<vcount> must hold whole numbers");
    checkHeld(wholeNumberIn(element, "count", 0), "polygons", sizes.length);
    checkHeld(
      sizes.reduce((sum, size) => sum + size, 0),
      "corners",
      total,
    );
    for (let at = 0, first = 0; at < sizes.length; first += sizes[at++]) addFan(first, sizes[at]);
  } else {
    for (const [first, size] of lists) {
      if (element.name === "tristrips") for (const corner of topologyIndices("strip", size)) add(first + corner);
      else if (element.name === "linestrips") for (let end = 1; end < 2 * size - 1; end++) add(first + (end >> 1));
      else addFan(first, size, element.name === "polygons");
    }
  }
  for (const holed of element.name === "polygons" ? element.all("ph") : []) {
    const rings = [...holed.all("p"), ...holed.all("h")].map(read);
    const count = rings.reduce((sum, [, size]) => sum + size, 0);
    if (count > LIMITS["corners in one face"]) throw holed.fault(overLimit("corners in one face"));
    const points = Array.from({ length: count }, (_, corner) => vec3.at(positions, vertexAt(rings[0][0] + corner)));
    for (const corner of fillRings(
      points,
      rings.map(([first]) => first - rings[0][0]),
    ))
      add(rings[0][0] + corner);
  }

  const vertices = starts.finish().map((start) => tuples.values[start + offset]);
  const diagonals = finishFans(positions, vertices, fans.finish(), omissions, [starts.finish()]);
  return { tuples: tuples.finish(), starts: starts.finish(), vertices, diagonals };
}

/** Triangles between an outline and its holes, wound as the outline is. `firsts` is where each ring begins. */
function fillRings(points: readonly vec3.Vec3[], firsts: readonly number[]): number[] {
  const local = points.map((point) => vec3.subtract(point, points[0]));
  const outline = local.slice(0, firsts[1]);
  const normal = outline.reduce(
    (sum, point, at) => vec3.add(sum, vec3.cross(outline.at(at - 1) ?? point, point)),
    vec3.ZERO,
  );
  if (!(vec3.length(normal) > 0 && local.flat().every(Number.isFinite))) return [];
  const holes = [...new Set(firsts)].filter((first) => first > 0 && first < points.length);
  return earcut(local.flatMap(coordinatesAbout(vec3.normalize(normal))), holes, 3);
}
