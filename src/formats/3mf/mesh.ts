import { Mesh, type MeshData } from "../../mesh/mesh.js";
import { materialKey } from "./materials.js";
import { type ModelObject, NONE } from "./part.js";
import type { Properties, Property } from "./properties.js";

export interface PaintedMesh {
  readonly mesh: Mesh;
  /** For each of the mesh's materials, a property that has it; undefined where triangles have none. */
  readonly materials: readonly (Property | undefined)[];
}

/** `onMissing` is told of each property that the object uses and the part lacks. */
export function meshOf(object: ModelObject, properties: Properties, onMissing: (group: number) => void): PaintedMesh {
  const find = (group: number, index: number): Property | undefined => {
    const property = properties.get(group, index);
    if (!property && group !== NONE) onMissing(group);
    return property;
  };
  const geometry = { positions: object.positions.finish(), indices: object.indices.finish() };
  const painted = object.painted.finish();
  const whole = find(...object.property);
  if (painted.length === 0 && !whole?.texture) {
    // Named, so that it becomes a material and the mesh needs no colours.
    return {
      mesh: new Mesh(geometry),
      materials: [whole && (whole.name === undefined ? { ...whole, name: "" } : whole)],
    };
  }

  // Each distinct property is numbered, and one list of those numbers then indexes both colours and uvs.
  const numbers = new Map<Property | undefined, number>();
  const numberOf = (property: Property | undefined): number => {
    if (!numbers.has(property)) numbers.set(property, numbers.size);
    return numbers.get(property) as number;
  };
  const corners = new Uint32Array(geometry.indices.length);
  if (painted.length / 5 < corners.length / 3) corners.fill(numberOf(whole));
  for (let at = 0; at < painted.length; at += 5) {
    for (let corner = 0; corner < 3; corner++) {
      corners[3 * painted[at] + corner] = numberOf(find(painted[at + 1], painted[at + 2 + corner]));
    }
  }
  const used = [...numbers.keys()];
  const { materials, materialIndices } = groupByMaterial(used, corners);
  return { mesh: new Mesh({ ...geometry, ...cornerAttributes(used, corners), materialIndices }), materials };
}

function groupByMaterial(used: (Property | undefined)[], corners: Uint32Array) {
  const materials: (Property | undefined)[] = [];
  const places = new Map<object, number>();
  const placeOf = used.map((property) => {
    const key = materialKey(property);
    if (!places.has(key)) places.set(key, materials.push(property) - 1);
    return places.get(key) as number;
  });
  const materialIndices = new Uint32Array(corners.length / 3).map((_, triangle) => placeOf[corners[3 * triangle]]);
  return { materials, materialIndices };
}

function cornerAttributes(used: (Property | undefined)[], indices: Uint32Array): Pick<MeshData, "colors" | "uvs"> {
  const [colors, uvs] = [new Uint8Array(4 * used.length).fill(255), new Float32Array(2 * used.length)];
  let [colored, textured] = [false, false];
  for (const [at, { name, color, uv } = {}] of used.entries()) {
    if (uv) {
      uvs.set(uv, 2 * at);
      textured = true;
    } else if (color !== undefined && name === undefined) {
      colors.set([color >> 16, color >> 8, color], 4 * at);
      colored = true;
    }
  }
  return {
    colors: colored ? { values: colors, indices } : undefined,
    uvs: textured ? { values: uvs, indices } : undefined,
  };
}
