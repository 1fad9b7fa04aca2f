import { getOrMake } from "../../memo/get-or-make.js";
import { Mesh, type MeshData } from "../../mesh/mesh.js";
import { Atlas } from "./bake.js";
import { materialKey, type Paint } from "./materials.js";
import type { Property } from "./properties.js";
import { GROUP_OFFSET, type TriangleList } from "./triangle-list.js";

export interface PaintedMesh {
  readonly mesh: Mesh;
  /** For each of the mesh's materials: a paint that has it, or a filament's number, where 0 is that of whatever holds the mesh. */
  readonly paints: readonly (Paint | number)[];
}

export interface Palette {
  /** The object's own property. */
  readonly whole: Property | undefined;
  find(group: number, index: number): Property | undefined;
  /** How many triangles of the whole model may need an atlas. */
  countLayered(): number;
}

/** A plain colour as a material of its own, so that a mesh needs no colours for it. */
export const asMaterial = (property: Property): Property =>
  property.name === undefined ? { ...property, name: "", alpha: 1 } : property;

/** Each triangle in the filament that a slicer painted it with. */
export function slicedMeshOf({ positions, indices, filaments }: TriangleList): PaintedMesh {
  if (filaments.length === 0) return { mesh: new Mesh({ positions, indices }), paints: [0] };
  const places = new Map<number, number>();
  const next = () => places.size;
  const materialIndices = filaments.map((filament) => getOrMake(places, filament, next));
  return { mesh: new Mesh({ positions, indices, materialIndices }), paints: [...places.keys()] };
}

export function paintedMeshOf({ positions, indices, properties }: TriangleList, palette: Palette): PaintedMesh {
  const { whole } = palette;
  if (properties.length === 0 && !whole?.uv)
    return { mesh: new Mesh({ positions, indices }), paints: [whole && asMaterial(whole)] };

  const atCorners = Array.from<Paint>({ length: indices.length });
  for (let corner = 0; corner < indices.length; corner++) {
    const at = 4 * Math.floor(corner / 3);
    atCorners[corner] = properties[at]
      ? palette.find(properties[at] - GROUP_OFFSET, properties[at + 1 + (corner % 3)])
      : whole;
  }
  moveToAtlas(atCorners, palette);

  // Each distinct paint is numbered, and one list of those numbers then indexes both colours and uvs.
  const numbers = new Map<Paint, number>();
  const next = () => numbers.size;
  const corners = new Uint32Array(indices.length).map((_, corner) => getOrMake(numbers, atCorners[corner], next));
  const used = [...numbers.keys()];
  const { paints, materialIndices } = groupByMaterial(used, corners);
  return { mesh: new Mesh({ positions, indices, ...cornerAttributes(used, corners), materialIndices }), paints };
}

/** With more colours than this beside one texture, an atlas is smaller than a copy of the texture for each. */
const MOST_STACKS = 16;

function moveToAtlas(atCorners: Paint[], palette: Palette): void {
  const moved: number[] = [];
  for (let at = 0; at < atCorners.length; at += 3) {
    const [a, b, c] = [atCorners[at]?.stack, atCorners[at + 1]?.stack, atCorners[at + 2]?.stack];
    if (!a || !b || !c) continue;
    const isPlain =
      a === b && b === c && a.siblings.size <= MOST_STACKS && a.layers.filter(({ uv }) => uv).length === 1;
    if (!isPlain) moved.push(at, at + 1, at + 2);
  }
  if (moved.length === 0) return;
  const atlas = new Atlas(
    moved.map((corner) => atCorners[corner] as Property),
    palette.countLayered(),
  );
  for (const [at, corner] of moved.entries()) atCorners[corner] = { atlas, uv: atlas.uvOf(at) };
}

/** A triangle has the material of its first corner. */
function groupByMaterial(used: Paint[], corners: Uint32Array) {
  const paints: Paint[] = [];
  const places = new Map<object, number>();
  const materialIndices = new Uint32Array(corners.length / 3).map((_, triangle) => {
    const paint = used[corners[3 * triangle]];
    return getOrMake(places, materialKey(paint), () => paints.push(paint) - 1);
  });
  return { paints, materialIndices };
}

function cornerAttributes(used: Paint[], indices: Uint32Array): Pick<MeshData, "colors" | "uvs"> {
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
