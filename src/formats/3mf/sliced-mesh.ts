import { getOrMake } from "../../memo/get-or-make.js";
import { Mesh } from "../../mesh/mesh.js";
import type { TriangleList } from "./triangle-list.js";

export interface SlicedMesh {
  readonly mesh: Mesh;
  /** For each of the mesh's materials, its filament; 0 for that of whatever holds the mesh. */
  readonly filaments: readonly number[];
}

/** Each triangle in the filament that it is painted with. */
export function slicedMeshOf({ positions, indices, filaments }: TriangleList): SlicedMesh {
  if (filaments.length === 0) return { mesh: new Mesh({ positions, indices }), filaments: [0] };
  const places = new Map<number, number>();
  const next = () => places.size;
  const materialIndices = filaments.map((filament) => getOrMake(places, filament, next));
  return { mesh: new Mesh({ positions, indices, materialIndices }), filaments: [...places.keys()] };
}
