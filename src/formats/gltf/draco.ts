import { createDecoderModule } from "draco3dgltf";
import { groupBy } from "../../list/group-by.js";
import { type Accessors, COMPONENT_TYPES } from "./accessors.js";
import type { BufferViews } from "./buffers.js";
import type { GltfDocument } from "./document.js";
import type { GltfPrimitive } from "./schema.js";

const NAME = "KHR_draco_mesh_compression";

type Type = (typeof COMPONENT_TYPES)[keyof typeof COMPONENT_TYPES];

/** Fills the accessors of primitives that Draco packed. */
export async function unpackDraco(
  document: GltfDocument,
  views: BufferViews,
  accessors: Accessors,
  primitives: readonly GltfPrimitive[],
): Promise<void> {
  const draco = await createDecoderModule();
  const decoder = new draco.Decoder();
  /** Copies out the numbers that `write` puts in the library's memory. */
  const fill = (index: number, { array }: Type, count: number, write: (size: number, at: number) => void) => {
    const size = count * array.BYTES_PER_ELEMENT;
    const at = draco._malloc(size);
    write(size, at);
    accessors.fill(index, new array(draco.HEAPU8.slice(at, at + size).buffer));
    draco._free(at);
  };
  const unpack = (bytes: Int8Array, group: readonly GltfPrimitive[]): void => {
    const [buffer, mesh] = [new draco.DecoderBuffer(), new draco.Mesh()];
    buffer.Init(bytes, bytes.length);
    if (!decoder.DecodeBufferToMesh(buffer, mesh).ok()) throw new Error("it cannot be decoded");
    for (const { attributes, indices, extensions } of group) {
      if (indices !== undefined)
        fill(indices, COMPONENT_TYPES[5125], 3 * mesh.num_faces(), (size, at) =>
          decoder.GetTrianglesUInt32Array(mesh, size, at),
        );
      for (const [name, id] of Object.entries(extensions?.[NAME]?.attributes ?? {})) {
        if (!document.has("accessors", attributes[name])) continue;
        const type = COMPONENT_TYPES[document.item("accessors", attributes[name]).componentType];
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        if (Object(attribute).ptr === 0) throw new Error(`it lacks ${name}`);
        fill(attributes[name] as number, type, mesh.num_points() * attribute.num_components(), (size, at) =>
          decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type.draco], size, at),
        );
      }
    }
    for (const used of [buffer, mesh]) draco.destroy(used);
  };
  for (const [view, group] of groupBy(primitives, ({ extensions }) => extensions?.[NAME]?.bufferView as number)) {
    const bytes = new Int8Array(views.bytesOf(view));
    try {
      unpack(bytes, group);
    } catch (error) {
      throw document.fault(`the ${NAME} data is damaged: ${(error as Error)?.message ?? "it cannot be decoded"}`);
    }
  }
}
