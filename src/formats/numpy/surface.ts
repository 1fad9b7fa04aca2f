// Vertices with faces.
import { Mesh } from "../../mesh/mesh.js";
import { triangulateFans } from "../../mesh/polygon.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { checkLimit, isPlace } from "../limits.js";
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
  const vertices = await readVertices(table, stage(observer, 0, 0.5));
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
  const diagonals = size === 4 ? triangulateFans(vertices.positions, indices, quads, []) : undefined;
  return new Mesh({ ...vertices, indices, diagonals });
}

async function readVertices(table: PointTable, observer: LoadObserver) {
  const { rows, layout } = table;
  const { color, properties } = layout;
  const positions = new Float64Array(3 * rows);
  const levels = new Uint8ClampedArray(color ? 4 * rows : 0).fill(255);
  const values = properties.map(() => new Float32Array(rows));
  await countInSteps(rows, observer.progress, (first, end) => {
    for (let vertex = first; vertex < end; vertex++) {
      const row = table.row(vertex);
      const hasPlace = isPlace(row[0], row[1], row[2]);
      for (let axis = 0; axis < 3; axis++) {
        positions[3 * vertex + axis] = hasPlace ? row[axis] : Number.NaN;
        if (color) levels[4 * vertex + axis] = row[color.columns[axis]] * color.scale;
      }
      for (let at = 0; at < values.length; at++) values[at][vertex] = row[properties[at].column];
    }
  });
  return {
    positions,
    colors: color && { values: new Uint8Array(levels.buffer) },
    properties: values.length > 0 ? new Map(properties.map(({ name }, at) => [name, values[at]])) : undefined,
  };
}
