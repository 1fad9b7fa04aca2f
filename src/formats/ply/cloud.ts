import type { Cloud } from "../../mesh/cloud.js";
import { CloudBuilder } from "../../mesh/cloud-builder.js";
import { BATCH_POINTS, packBatch } from "../../mesh/cloud-pack.js";
import { Mesh, type MeshData } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { GatheredPoints, type RowLayout } from "../cloud/gathering.js";

const FIRST_PROPERTY = 6;

/** So many vertices are a scan. Fewer are taken to be separate points. */
const LEAST_CLOUD = 1000;

/** The geometry of a file that has nothing but vertices. Those that have no place are left out. */
export async function loneVertices(data: MeshData, observer: LoadObserver): Promise<Cloud | Mesh> {
  const { positions, colors, properties = new Map() } = data;
  const count = positions.length / 3;
  if (count < LEAST_CLOUD) return new Mesh({ ...data, primitive: "points" });
  const columns: ArrayLike<number>[] = [...properties.values()];
  const layout: RowLayout = {
    axes: [0, 1, 2],
    color: colors && { columns: [3, 4, 5], scale: 1 },
    properties: [...properties.keys()].map((name, at) => ({ name, column: FIRST_PROPERTY + at })),
  };
  const builder = new CloudBuilder();
  const points = new GatheredPoints(layout, Math.min(count, BATCH_POINTS));
  const row = new Float64Array(FIRST_PROPERTY + columns.length);
  for (let first = 0; first < count; first += BATCH_POINTS) {
    points.count = 0;
    for (let vertex = first; vertex < Math.min(count, first + BATCH_POINTS); vertex++) {
      for (let axis = 0; axis < 3; axis++) {
        row[axis] = positions[3 * vertex + axis];
        if (colors) row[3 + axis] = colors.values[4 * vertex + axis];
      }
      for (let at = 0; at < columns.length; at++) row[FIRST_PROPERTY + at] = columns[at][vertex];
      points.add(row);
    }
    await observer.progress(1);
    builder.add(packBatch(points));
    await observer.progress(1);
  }
  return builder.build();
}
