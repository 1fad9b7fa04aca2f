import { Compactor, gather, type Values } from "./compact.js";
import { type Attribute, CORNERS, Mesh } from "./mesh.js";

/** Makes meshes of some of one mesh's primitives, each in time that depends only on how many it takes. */
export class Selector {
  readonly #mesh: Mesh;
  readonly #compactor = new Compactor();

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
      widestBead: mesh.attributes.widestBead,
      creaseAngle: mesh.attributes.creaseAngle,
      properties: properties.length > 0 ? new Map(properties) : undefined,
    });
  }

  /** The entries that some primitives' corners use, and the corners' indices into that shorter list. */
  #compact(all: Uint32Array, entries: number, primitives: Uint32Array): { kept: Uint32Array; indices: Uint32Array } {
    const indices = gather(all, CORNERS[this.#mesh.primitive], primitives);
    return { kept: this.#compactor.renumber(indices, entries), indices };
  }
}
