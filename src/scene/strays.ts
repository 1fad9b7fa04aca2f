// Tells the body of a model from a few stray points or triangles far away from it.
import { type Box, centerOf, sizeOf } from "../math/bounds.js";
import * as mat4 from "../math/mat4.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { CORNERS } from "../mesh/mesh.js";
import { boxOfVertices } from "./shown-extent.js";
import { type Batch, sampleOf } from "./vertices.js";

/** Strays are at most this fraction of the primitives, or this many if that is more, but never over a quarter. */
const FEW = { fraction: 0.005, count: 8 };
/** Whatever lies within this many radii of the body, or is joined to what does, belongs to it. */
const NEARBY = 4;
/** Distances are counted in shells, so many to each doubling, from the body's radius outwards. */
const SHELLS_PER_DOUBLING = 4;
const SHELLS = 256;
const SAMPLES = 1000;

/** The batches less their strays, and the box around the rest. `moments` is how many times each primitive is among them. */
export function withoutStrays(all: readonly Batch[], moments: number): { batches: readonly Batch[]; box: Box } {
  const box = boxOfVertices(all);
  const batches = bodyOf(all, moments, box);
  return { batches, box: batches === all ? box : boxOfVertices(batches) };
}

function bodyOf(batches: readonly Batch[], moments: number, box: Box): readonly Batch[] {
  const total = batches.reduce((sum, { mesh, indices }) => sum + indices.length / CORNERS[mesh.primitive], 0);
  const few = Math.min(total / 4, Math.max(FEW.count * moments, FEW.fraction * total));
  const { center, radius } = bulkOf(batches, Math.min(0.45, (4 * few) / total));
  if (radius === 0 || vec3.distance(center, centerOf(box)) + vec3.length(sizeOf(box)) / 2 < NEARBY * radius)
    return batches;
  if (batches.every((batch) => reachOf(batch, center) < NEARBY * radius)) return batches;

  // For each shell: how many primitives begin in it, their area, and the farthest shell that one of them reaches.
  const [counts, areas, reaches] = [0, 0, 0].map(() => new Float64Array(SHELLS));
  const shellOf = (distance: number): number =>
    distance <= radius ? 0 : Math.min(SHELLS - 1, Math.ceil(SHELLS_PER_DOUBLING * Math.log2(distance / radius)));
  const firstShells = batches.map((batch) =>
    measurePrimitives(batch, center, radius, (nearest, farthest, area) => {
      const shell = shellOf(nearest);
      counts[shell]++;
      areas[shell] += area;
      reaches[shell] = Math.max(reaches[shell], shellOf(farthest));
      return shell;
    }),
  );
  const beyond = (amounts: Float64Array, shell: number): number =>
    amounts.subarray(shell + 1).reduce((a, b) => a + b, 0);
  const joinedTo = (last: number): number => {
    for (let shell = 0; shell <= Math.min(SHELLS - 1, last + 1); shell++) last = Math.max(last, reaches[shell]);
    return last;
  };
  // A floor of two triangles is few, but it is no speck.
  const isSpecks = (shell: number): boolean =>
    beyond(counts, shell) <= few && beyond(areas, shell) <= moments * radius ** 2 * 4 ** (shell / SHELLS_PER_DOUBLING);
  let body = joinedTo(0);
  while (!isSpecks(body)) body = joinedTo(counts.findIndex((count, shell) => shell > body && count > 0));
  const last = joinedTo(body + SHELLS_PER_DOUBLING * Math.log2(NEARBY) - 1);
  if (beyond(counts, last) === 0) return batches;
  return batches.map((batch, index) => {
    const [shells, corners] = [firstShells[index], CORNERS[batch.mesh.primitive]];
    if (!shells.some((shell) => shell > last)) return batch;
    return batch.with({ indices: batch.indices.filter((_, corner) => shells[Math.floor(corner / corners)] <= last) });
  });
}

/** The sphere about the median vertex that holds all but a fraction of a sample of them. */
function bulkOf(batches: readonly Batch[], leftOut: number): { center: Vec3; radius: number } {
  const sample = sampleOf(batches, SAMPLES);
  const points = Array.from({ length: sample.length / 3 }, (_, index) => vec3.at(sample, index));
  const ranked = (measure: (point: Vec3) => number, fraction: number): number =>
    Float64Array.from(points.map(measure)).sort()[Math.floor(fraction * (points.length - 1))] ?? 0;
  const center: Vec3 = [ranked(([x]) => x, 0.5), ranked(([, y]) => y, 0.5), ranked(([, , z]) => z, 0.5)];
  return { center, radius: ranked((point) => vec3.distance(point, center), 1 - leftOut) };
}

function reachOf({ mesh, matrix }: Batch, center: Vec3): number {
  const squared = (matrix[12] - center[0]) ** 2 + (matrix[13] - center[1]) ** 2 + (matrix[14] - center[2]) ** 2;
  return Math.sqrt(squared) + mesh.radius * mat4.maxStretch(matrix);
}

/** A byte for each primitive, from how near to `center` and how far its corners are. Its area is 0 within `radius`. */
function measurePrimitives(
  { mesh, matrix, indices }: Batch,
  center: Vec3,
  radius: number,
  classify: (nearest: number, farthest: number, area: number) => number,
): Uint8Array {
  const { positions } = mesh;
  const corners = CORNERS[mesh.primitive];
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz] = matrix;
  const [tx, ty, tz] = vec3.subtract(mat4.column(matrix, 3), center);
  const classes = new Uint8Array(indices.length / corners);
  for (let primitive = 0; primitive < classes.length; primitive++) {
    let nearest = Infinity;
    let farthest = 0;
    for (let corner = primitive * corners; corner < (primitive + 1) * corners; corner++) {
      const x = positions[3 * indices[corner]];
      const y = positions[3 * indices[corner] + 1];
      const z = positions[3 * indices[corner] + 2];
      const squared =
        (xx * x + yx * y + zx * z + tx) ** 2 +
        (xy * x + yy * y + zy * z + ty) ** 2 +
        (xz * x + yz * y + zz * z + tz) ** 2;
      nearest = Math.min(nearest, squared);
      farthest = Math.max(farthest, squared);
    }
    let area = 0;
    if (corners === 3 && nearest > radius * radius) {
      const [a, b, c] = [0, 1, 2].map((at) =>
        mat4.transformPoint(matrix, vec3.at(positions, indices[3 * primitive + at])),
      );
      area = vec3.length(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))) / 2;
    }
    classes[primitive] = classify(Math.sqrt(nearest), Math.sqrt(farthest), area);
  }
  return classes;
}
