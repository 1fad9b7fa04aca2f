import { checkLimit, checkUnpacked } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { openUri } from "./container.js";
import { COMPONENT_BYTES, COMPONENTS, type Gltf } from "./schema.js";

/** Vertices take many times the memory of their accessors, so these are taken for a bomb sooner than other data. */
const HARMLESS_BYTES = 16 * 2 ** 20;

/** The bytes of each buffer that some view needs. Every view is known to lie within its buffer. */
export async function openBuffers(file: InputFile, gltf: Gltf, binary?: Uint8Array): Promise<Map<number, Uint8Array>> {
  const byUri = new Map<string, Uint8Array>();
  const open = async (index: number): Promise<Uint8Array> => {
    const { uri } = gltf.buffers[index];
    if (uri === undefined && binary) return binary;
    if (uri === undefined) throw new FormatError(file, `buffers[${index}].uri is missing`);
    const fail = ({ message }: Error) => Promise.reject(new FormatError(file, `buffers[${index}]: ${message}`));
    const bytes = byUri.get(uri) ?? (await openUri(file, uri).catch(fail));
    byUri.set(uri, bytes);
    return bytes;
  };
  const buffers = new Map<number, Uint8Array>();
  for (const [index, view] of gltf.bufferViews.entries()) {
    const { buffer, byteOffset, byteLength } = view.extensions?.EXT_meshopt_compression ?? view;
    const bytes = buffers.get(buffer) ?? (await open(buffer));
    buffers.set(buffer, bytes);
    if (byteOffset + byteLength > bytes.length) {
      const cause = `ends at byte ${byteOffset + byteLength}, but buffers[${buffer}] has only ${bytes.length}`;
      throw new FormatError(file, `bufferViews[${index}] ${cause}`);
    }
  }
  return buffers;
}

/** Checks, before anything is allocated, that every accessor lies within its view and that all will fit. */
export function checkAccessors(
  file: InputFile,
  { accessors, bufferViews }: Gltf,
  buffers: Map<number, Uint8Array>,
): void {
  const unpacked = bufferViews.map(({ extensions }) => {
    const packed = extensions?.EXT_meshopt_compression;
    return packed && packed.count * packed.byteStride;
  });
  let [total, expanded] = [0, 0];
  for (const [index, { type, componentType, count, sparse, bufferView, byteOffset }] of accessors.entries()) {
    const checkRange = (range: { bufferView: number; byteOffset: number }, elements: number, size: number): void => {
      const { byteStride = size, byteLength } = bufferViews[range.bufferView];
      const [end, length] = [
        range.byteOffset + (elements - 1) * byteStride + size,
        unpacked[range.bufferView] ?? byteLength,
      ];
      if (end <= length) return;
      const cause = `ends at byte ${end}, but bufferViews[${range.bufferView}] has only ${length}`;
      throw new FormatError(file, `accessors[${index}] ${cause}`);
    };
    const size = COMPONENTS[type] * COMPONENT_BYTES[componentType];
    if (bufferView !== undefined) checkRange({ bufferView, byteOffset }, count, size);
    if (sparse) checkRange(sparse.indices, sparse.count, COMPONENT_BYTES[sparse.indices.componentType]);
    if (sparse) checkRange(sparse.values, sparse.count, size);
    total += count * size;
    // Draco fills the others, and can pack a regular grid by any ratio.
    if (bufferView !== undefined || sparse) expanded += count * size;
  }
  checkLimit(file, "bytes", total);
  const inViews = unpacked.reduce((sum: number, bytes) => sum + (bytes ?? 0), 0);
  checkLimit(file, "bytes", inViews);
  // A sparse accessor can state any count and store next to nothing.
  const stored = [...new Set(buffers.values())].reduce((sum, { length }) => sum + length, 0);
  checkUnpacked(file, stored, Math.max(expanded, inViews), HARMLESS_BYTES);
}
