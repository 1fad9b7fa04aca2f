// Marks the edges within flat faces, in the kernel's copy of a mesh. Only a frame that leaves them out pays for this.

import { FLAT_EDGE_BITS, Strokes, VERTEX_BYTES } from "../../kernel/layout.js";
import { findFlatEdges } from "../../mesh/flat-edges.js";
import { Job, TRIANGLES_WORTH_A_THREAD } from "../../threads/job.js";
import type { Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import type { Style } from "../style.js";
import type { ResidentMesh } from "./mesh.js";

export const leavesOutFlatEdges = ({ strokes, visibility }: Style): boolean =>
  strokes !== Strokes.none && visibility !== undefined;

export const lacksFlatEdges = ({ bounds, isFreed }: ResidentMesh): boolean => !isFreed && !bounds.hasFlatEdges;

export function markFlatEdges(heap: Heap, resident: ResidentMesh): void {
  if (lacksFlatEdges(resident)) mark(heap, resident, flatEdgesOf(whereStored(heap, resident)));
}

const finding = new Job("flatEdgesOf", { here: flatEdgesOf });

/** For a mesh that does not deform. Another thread may read the kernel's memory; if the mesh is freed, it is ignored. */
export function* markFlatEdgesInSteps(heap: Heap, resident: ResidentMesh): Steps<void> {
  const flat = yield* finding.inSteps([whereStored(heap, resident)], resident.count >= TRIANGLES_WORTH_A_THREAD);
  if (lacksFlatEdges(resident)) mark(heap, resident, flat);
}

const whereStored = ({ memory }: Heap, { stored, clusterCount }: ResidentMesh) => ({ memory, stored, clusterCount });

export function flatEdgesOf({ memory, stored, clusterCount }: ReturnType<typeof whereStored>): Uint8Array {
  const { firstVertices, firstPrimitives } = stored;
  const count = firstPrimitives[clusterCount];
  const floats = new Float32Array(memory.buffer);
  const positions = new Float32Array(3 * firstVertices[clusterCount]);
  for (let at = 0, vertex = stored.vertices / 4; at < positions.length; at += 3, vertex += VERTEX_BYTES / 4) {
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = floats[vertex + axis];
  }
  const triangles = new Uint32Array(memory.buffer, stored.triangles, count);
  const [indices, materials] = [new Uint32Array(3 * count), new Uint32Array(count)];
  for (let cluster = 0; cluster < clusterCount; cluster++) {
    materials.fill(stored.materials[cluster], firstPrimitives[cluster], firstPrimitives[cluster + 1]);
    for (let corner = 3 * firstPrimitives[cluster]; corner < 3 * firstPrimitives[cluster + 1]; corner++) {
      indices[corner] = firstVertices[cluster] + ((triangles[Math.floor(corner / 3)] >>> (8 * (corner % 3))) & 255);
    }
  }
  return findFlatEdges(positions, indices, materials);
}

function mark(heap: Heap, { stored, bounds }: ResidentMesh, flat: Uint8Array): void {
  const triangles = new Uint32Array(heap.memory.buffer, stored.triangles, flat.length);
  for (let at = 0; at < flat.length; at++) {
    triangles[at] = (triangles[at] & ~(7 << FLAT_EDGE_BITS)) | (flat[at] << FLAT_EDGE_BITS);
  }
  bounds.hasFlatEdges = true;
}
