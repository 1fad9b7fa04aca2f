// Round solids as CAD programs export them: long thin triangles, with fans for their flat faces.
import { Mesh } from "../../src/mesh/mesh.js";

/** Each side of the polygon gives the triangles that `facesOf` lists, from its two angles. */
function round(sides, facesOf) {
  const angleAt = (side) => (2 * Math.PI * (side % sides)) / sides;
  const faces = Array.from({ length: sides }, (_, side) => facesOf(angleAt(side), angleAt(side + 1)));
  return new Mesh({ positions: Float64Array.from(faces.flat(3)) });
}

const rim = (angle, y) => [Math.cos(angle), y, -Math.sin(angle)];

export const sliverDisc = (count) => round(count, (from, to) => [[[0, 0, 0], rim(from, 0), rim(to, 0)]]);

export const sliverCone = (count) =>
  round(count / 2, (from, to) => [
    [[0, 1, 0], rim(from, -1), rim(to, -1)],
    [[0, -1, 0], rim(to, -1), rim(from, -1)],
  ]);

export const sliverCylinder = (count) =>
  round(count / 4, (from, to) => [
    [[0, 1, 0], rim(from, 1), rim(to, 1)],
    [rim(from, -1), rim(to, -1), rim(to, 1)],
    [rim(from, -1), rim(to, 1), rim(from, 1)],
    [[0, -1, 0], rim(to, -1), rim(from, -1)],
  ]);

/** The same mesh with its vertices moved by a matrix, so that it lies askew in its own space. */
export function turned(mesh, matrix) {
  const positions = new Float64Array(3 * mesh.vertexCount);
  for (let vertex = 0; vertex < mesh.vertexCount; vertex++) {
    const [x, y, z] = mesh.vertex(vertex);
    for (let axis = 0; axis < 3; axis++)
      positions[3 * vertex + axis] = matrix[axis] * x + matrix[4 + axis] * y + matrix[8 + axis] * z;
  }
  return new Mesh({ positions, indices: mesh.indices });
}
