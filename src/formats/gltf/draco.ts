import { type JSONDocument, Logger, NodeIO } from "@gltf-transform/core";
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import { createDecoderModule } from "draco3dgltf";
import { groupBy } from "../../list/group-by.js";
import type { Accessors, GltfNumbers } from "./accessors.js";
import type { BufferViews } from "./buffers.js";
import type { GltfDocument } from "./document.js";
import type { GltfPrimitive } from "./schema.js";

const NAME = KHRDracoMeshCompression.EXTENSION_NAME;

/**
 * Fills the accessors of primitives that Draco packed. glTF Transform is given those arrays alone: its document would
 * drop a node's second parent and a matrix's shear, and it gives up on a whole file over one fault anywhere.
 */
export async function unpackDraco(
  document: GltfDocument,
  views: BufferViews,
  accessors: Accessors,
  primitives: readonly GltfPrimitive[],
): Promise<void> {
  const io = new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ "draco3d.decoder": await createDecoderModule() });
  for (const [view, group] of groupBy(primitives, ({ extensions }) => extensions?.[NAME]?.bufferView as number)) {
    const { json, filled } = standAlone(document, group);
    const bytes = views.bytesOf(view);
    const bufferViews = [{ buffer: 0, byteLength: bytes.length }];
    const reading = io.readJSON({ json: { ...json, bufferViews }, resources: { packed: bytes } } as JSONDocument);
    const decoded = await reading.catch((error) => {
      throw document.fault(`the ${NAME} data is damaged: ${error?.message ?? "it cannot be decoded"}`);
    });
    for (const [at, accessor] of decoded.getRoot().listAccessors().entries()) {
      accessors.fill(filled[at], accessor.getArray() as GltfNumbers);
    }
  }
}

/** A file of just these primitives, and for each of its accessors the number that it has in the real one. */
function standAlone(document: GltfDocument, group: readonly GltfPrimitive[]) {
  const numbers = new Map<number, number>();
  const renumber = (index: number): number => {
    if (!numbers.has(index)) numbers.set(index, numbers.size);
    return numbers.get(index) as number;
  };
  const primitives = group.map(({ attributes, indices, extensions }) => {
    const packed = Object.entries(extensions?.[NAME]?.attributes ?? {}).filter(([name]) =>
      document.has("accessors", attributes[name]),
    );
    return {
      attributes: Object.fromEntries(packed.map(([name]) => [name, renumber(attributes[name] as number)])),
      indices: indices === undefined ? undefined : renumber(indices),
      extensions: { [NAME]: { bufferView: 0, attributes: Object.fromEntries(packed) } },
    };
  });
  const filled = [...numbers.keys()];
  const accessors = filled.map((index) => {
    const { componentType, count, type } = document.item("accessors", index);
    return { componentType, count, type };
  });
  const head = { asset: { version: "2.0" }, extensionsUsed: [NAME], buffers: [{ uri: "packed", byteLength: 0 }] };
  return { json: { ...head, accessors, meshes: [{ primitives }] }, filled };
}
