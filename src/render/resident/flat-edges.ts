// Marks the edges within flat faces, in the kernel's copy of a mesh. Only a frame that leaves them out pays for this.
import { FLAT_EDGE_BITS, Strokes, VERTEX_BYTES } from "../../kernel/layout.js";
import { findFlatEdges } from "../../mesh/flat-edges.js";
import type { Heap } from "../heap.js";
import type { Style } from "../style.js";
import type { ClusterBounds } from "./cluster-bounds.js";
import type { ResidentMesh } from "./mesh.js";

/** A mesh gets new bounds with each pose, and a face that was flat may then be bent. */
const marked = new WeakSet<ClusterBounds>();

export const leavesOutFlatEdges = ({ strokes, visibility }: Style): boolean =>
  strokes !== Strokes.none && visibility !== undefined;

export const lacksFlatEdges = ({ mesh, bounds }: ResidentMesh): boolean =>
  mesh.primitive === "triangles" && !marked.has(bounds);

export function markFlatEdges(heap: Heap, resident: ResidentMesh): void {
  if (resident.isFreed || !lacksFlatEdges(resident)) return;
  const { stored, mesh, bounds, clusterCount } = resident;
  const { firstVertices, firstPrimitives } = stored;
  const positions = new Float32Array(3 * firstVertices[clusterCount]);
  for (let at = 0, vertex = stored.vertices / 4; at < positions.length; at += 3, vertex += VERTEX_BYTES / 4) {
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = heap.floats[vertex + axis];
  }
  const triangles = new Uint32Array(heap.memory.buffer, stored.triangles, mesh.count);
  const [indices, materials] = [new Uint32Array(3 * mesh.count), new Uint32Array(mesh.count)];
  for (let cluster = 0; cluster < clusterCount; cluster++) {
    materials.fill(stored.materials[cluster], firstPrimitives[cluster], firstPrimitives[cluster + 1]);
    for (let corner = 3 * firstPrimitives[cluster]; corner < 3 * firstPrimitives[cluster + 1]; corner++) {
      indices[corner] = firstVertices[cluster] + ((triangles[Math.floor(corner / 3)] >>> (8 * (corner % 3))) & 255);
    }
  }
  const flat = findFlatEdges(positions, indices, materials);
  for (let at = 0; at < flat.length; at++) {
    triangles[at] = (triangles[at] & ~(7 << FLAT_EDGE_BITS)) | (flat[at] << FLAT_EDGE_BITS);
  }
  marked.add(bounds);
}
