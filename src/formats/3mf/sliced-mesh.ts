import { Mesh } from "../../mesh/mesh.js";
import type { ModelObject } from "./part.js";
import type { SlicedObject } from "./project.js";

export interface SlicedMesh {
  readonly mesh: Mesh;
  /** For each of the mesh's materials, its filament; 0 for that of whatever holds the mesh. */
  readonly filaments: readonly number[];
}

const NOT_PRINTED = -1;

/** The triangles of an object that are printed, each in the filament that it is painted with, or else its volume's. */
export function slicedMeshOf(object: ModelObject, volumes: SlicedObject["volumes"]): SlicedMesh {
  const [positions, all] = [object.positions.finish(), object.indices.finish()];
  const assigned = new Int32Array(all.length / 3);
  let done = 0;
  for (const { first, last, role, filament } of volumes) {
    // Volumes come in order and do not overlap. Holding them to that keeps the work linear.
    assigned.fill(role === "solid" ? filament : NOT_PRINTED, Math.max(done, first), Math.max(done, last + 1));
    done = Math.max(done, last + 1);
  }
  const painted = object.filaments.finish(assigned.length);
  const places = new Map<number, number>();
  const materialIndices = new Uint32Array(assigned.length);
  let kept = 0;
  for (let triangle = 0; triangle < assigned.length; triangle++) {
    if (assigned[triangle] === NOT_PRINTED) continue;
    const filament = painted[triangle] || assigned[triangle];
    if (!places.has(filament)) places.set(filament, places.size);
    materialIndices[kept] = places.get(filament) as number;
    if (kept < triangle) all.copyWithin(3 * kept, 3 * triangle, 3 * triangle + 3);
    kept++;
  }
  const mesh = new Mesh({
    positions,
    indices: all.subarray(0, 3 * kept),
    materialIndices: places.size > 1 ? materialIndices.subarray(0, kept) : undefined,
  });
  return { mesh, filaments: [...places.keys()] };
}
