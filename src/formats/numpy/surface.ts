// Vertices with faces.

import { Mesh } from "../../mesh/mesh.js";
import { triangulateFans } from "../../mesh/polygon.js";
import { toColorBytes } from "../../mesh/vertex-colors.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { GatheredPoints } from "../cloud/gathering.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { atIndex, numberAt, type StridedArray } from "./array.js";
import type { PointTable } from "./table.js";

/** `faces` has a row for each, of three or four corners. */
export async function readSurface(
  file: InputFile,
  observer: LoadObserver,
  table: PointTable,
  faces: StridedArray,
): Promise<Mesh> {
  const [count, size] = faces.shape;
  checkLimit(file, "vertices", table.rows);
  checkLimit(file, "triangles", count * (size - 2));
  const points = new GatheredPoints(table.layout, table.rows, true);
  await countInSteps(table.rows, stage(observer, 0, 0.5).progress, (first, end) => {
    for (let vertex = first; vertex < end; vertex++) points.add(table.row(vertex));
  });
  const { positions, colors, properties } = points;
  const fan = (size === 3 ? [0, 1, 2] : [0, 1, 2, 0, 2, 3]).map((corner) => atIndex(faces, 1, corner));
  const indices = new Uint32Array(count * fan.length);
  await countInSteps(count, stage(observer, 0.5, 1).progress, (first, end) => {
    for (let face = first, at = first * fan.length; face < end; face++) {
      for (const corner of fan) {
        const vertex = numberAt(corner, face);
        indices[at++] = vertex;
        if (vertex >>> 0 === vertex && vertex < table.rows) continue;
        throw new FormatError(file, `face ${face} uses vertex ${vertex}, but there are ${table.rows}, numbered from 0`);
      }
    }
  });
  const quads = new Uint32Array(size === 4 ? 2 * count : 0).map((_, at) => (at % 2 === 0 ? at : 4));
  const diagonals = size === 4 ? triangulateFans(positions, indices, quads, []) : undefined;
  return new Mesh({
    positions,
    indices,
    diagonals,
    properties: properties.size > 0 ? properties : undefined,
    colors: colors && toColorBytes(colors, 3, true),
  });
}
