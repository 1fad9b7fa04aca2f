// Takes a mesh that holds several parts apart, so that each can be hidden, moved or measured by itself.
import { type Attribute, CORNERS, Mesh, type MeshData } from "./mesh.js";

type Values = Float32Array | Float64Array | Uint8Array | Uint32Array;

const UNSEEN = -1;

/** For each of the names in `mesh.attributes.parts`, in their order, the numbers of its primitives. */
export function primitivesByPart({ names, indices }: NonNullable<MeshData["parts"]>): Uint32Array[] {
  const starts = new Uint32Array(names.length + 1);
  for (let at = 0; at < indices.length; at++) starts[indices[at]]++;
  for (let part = 0; part < names.length; part++) starts[part + 1] += starts[part];
  const grouped = new Uint32Array(indices.length);
  for (let at = grouped.length - 1; at >= 0; at--) grouped[--starts[indices[at]]] = at;
  return names.map((_, part) => grouped.subarray(starts[part], starts[part + 1]));
}

/** One mesh for each of its parts. Time is linear in the whole. */
export function* splitByPart(mesh: Mesh): Generator<Mesh> {
  const { parts } = mesh.attributes;
  if (!parts) return yield mesh;
  const selector = new Selector(mesh);
  for (const primitives of primitivesByPart(parts)) yield selector.select(primitives);
}

/** Makes meshes of some of one mesh's primitives, each in time that depends only on how many it takes. */
export class Selector {
  readonly #mesh: Mesh;
  /** For each entry of an array, its number in the selection being made. */
  #renumbered = new Int32Array();

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
  }

  select(primitives: Uint32Array): Mesh {
    const mesh = this.#mesh;
    const { normals, uvs, secondUvs, tangents, colors, materialIndices, diagonals, smoothingGroups } = mesh.attributes;
    const { primitive, origin } = mesh;
    const vertices = this.#compact(mesh.indices, mesh.vertexCount, primitives);
    const attribute = <Kept extends Values>(given: Attribute<Kept> | undefined, width: number) => {
      if (!given?.indices) return given && { values: gather(given.values, width, vertices.kept) };
      const { kept, indices } = this.#compact(given.indices, given.values.length / width, primitives);
      return { values: gather(given.values, width, kept), indices };
    };
    const positions = Float64Array.from(gather(mesh.positions, 3, vertices.kept));
    for (let at = 0; at < positions.length; at++) positions[at] += origin[at % 3];
    const properties = [...(mesh.attributes.properties ?? [])].map(
      ([name, values]) => [name, Float64Array.from(vertices.kept, (vertex) => values[vertex])] as const,
    );
    return new Mesh({
      primitive,
      positions,
      indices: vertices.indices,
      normals: attribute(normals, 3),
      uvs: attribute(uvs, 2),
      secondUvs: attribute(secondUvs, 2),
      tangents: attribute(tangents, 4),
      colors: attribute(colors, 4),
      materialIndices: materialIndices && gather(materialIndices, 1, primitives),
      diagonals: diagonals && gather(diagonals, 1, primitives),
      smoothingGroups: smoothingGroups && gather(smoothingGroups, 1, primitives),
      creaseAngle: mesh.attributes.creaseAngle,
      properties: properties.length > 0 ? new Map(properties) : undefined,
    });
  }

  /** The entries that some primitives' corners use, and the corners' indices into that shorter list. */
  #compact(all: Uint32Array, entries: number, primitives: Uint32Array): { kept: Uint32Array; indices: Uint32Array } {
    if (this.#renumbered.length < entries) this.#renumbered = new Int32Array(entries).fill(UNSEEN);
    const renumbered = this.#renumbered;
    const indices = gather(all, CORNERS[this.#mesh.primitive], primitives);
    const kept = new Uint32Array(indices.length);
    let count = 0;
    for (let corner = 0; corner < indices.length; corner++) {
      const entry = indices[corner];
      if (renumbered[entry] === UNSEEN) {
        renumbered[entry] = count;
        kept[count++] = entry;
      }
      indices[corner] = renumbered[entry];
    }
    for (let at = 0; at < count; at++) renumbered[kept[at]] = UNSEEN;
    return { kept: kept.subarray(0, count), indices };
  }
}

/** The given entries of an array in which each is `width` numbers. */
export function gather<Kept extends Values>(values: Kept, width: number, entries: Uint32Array): Kept {
  const gathered = new (values.constructor as new (length: number) => Kept)(width * entries.length);
  for (let at = 0; at < entries.length; at++) {
    for (let part = 0; part < width; part++) gathered[width * at + part] = values[width * entries[at] + part];
  }
  return gathered;
}
