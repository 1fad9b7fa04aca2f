import { getOrMake } from "../../memo/get-or-make.js";
import { valueAt } from "../json.js";
import { checkLimit, checkUnpacked } from "../limits.js";
import { openUri } from "./container.js";
import type { GltfDocument } from "./document.js";
import type { Item } from "./schema.js";

/** Vertices take many times the memory of their accessors, so these are taken for a bomb sooner than other data. */
const HARMLESS_BYTES = 16 * 2 ** 20;

type MeshoptDecoder = typeof import("meshoptimizer/decoder").MeshoptDecoder;

/** The bytes of a file's buffer views. A buffer that is missing or cut short is a fault only of what needs it. */
export class BufferViews {
  /** For each buffer, its bytes or why they cannot be had. */
  readonly #buffers = new Map<unknown, Uint8Array | string>();
  readonly #unpacked = new Map<number, Uint8Array>();
  #meshopt: MeshoptDecoder | undefined;
  #storedBytes = 0;
  readonly #expandedBytes = { views: 0, accessors: 0 };

  private constructor(private readonly document: GltfDocument) {}

  /** `binary` is a GLB file's binary chunk. */
  static async open(document: GltfDocument, binary?: Uint8Array): Promise<BufferViews> {
    const views = new BufferViews(document);
    const byUri = new Map<string | undefined, Uint8Array>(binary && [[undefined, binary]]);
    for (const [index, view] of document.list("bufferViews").entries()) {
      const packed = packingOf(view as Item<"bufferViews">);
      if (packed) views.#meshopt ??= await loadMeshopt();
      const buffer = valueAt(packed ?? view, ["buffer"]);
      if (!views.#buffers.has(buffer)) views.#buffers.set(buffer, await openBuffer(document, buffer, byUri));
      views.#noteIfCutShort(buffer, packed ?? view, index);
    }
    for (const { length } of byUri.values()) views.#storedBytes += length;
    return views;
  }

  bytesOf(index: number): Uint8Array {
    const view = this.document.item("bufferViews", index);
    const packed = packingOf(view);
    const { buffer, byteOffset, byteLength } = packed ?? view;
    const bytes = this.#buffers.get(buffer) as Uint8Array | string;
    if (typeof bytes === "string") throw this.document.fault(bytes);
    const end = byteOffset + byteLength;
    if (end > bytes.length) throw this.document.fault(overrun(index, end, buffer, bytes));
    const stored = bytes.subarray(byteOffset, end);
    return packed ? getOrMake(this.#unpacked, index, () => this.#unpack(stored, packed)) : stored;
  }

  /** Comes before each allocation, since a sparse accessor or a packed view can state any size and store next to nothing. */
  reserve(what: "views" | "accessors", bytes: number): void {
    const total = this.#expandedBytes[what] + bytes;
    checkLimit(this.document.file, "bytes", total);
    checkUnpacked(this.document.file, this.#storedBytes, total, HARMLESS_BYTES);
    this.#expandedBytes[what] = total;
  }

  #unpack(stored: Uint8Array, { count, byteStride, mode, filter }: NonNullable<Packing>): Uint8Array {
    this.reserve("views", count * byteStride);
    const bytes = new Uint8Array(count * byteStride);
    try {
      this.#meshopt?.decodeGltfBuffer(bytes, count, byteStride, stored, mode, filter);
    } catch (error) {
      throw this.document.fault(`the EXT_meshopt_compression data is damaged: ${(error as Error).message}`);
    }
    return bytes;
  }

  /** A view that fits the length stated for its buffer, but not the bytes that are there, shows that the end was lost. */
  #noteIfCutShort(buffer: unknown, view: unknown, index: number): void {
    const bytes = this.#buffers.get(buffer) as Uint8Array | string;
    if (typeof bytes === "string") return;
    const end = Number(valueAt(view, ["byteOffset"]) ?? 0) + Number(valueAt(view, ["byteLength"]));
    if (end <= bytes.length) return;
    const stated = Number(valueAt(this.document.list("buffers"), [buffer as number, "byteLength"]) ?? Infinity);
    if (end <= stated) this.#buffers.set(buffer, overrun(index, end, buffer, bytes));
  }
}

type Packing = ReturnType<typeof packingOf>;

function packingOf(view: Item<"bufferViews"> | null) {
  return view?.extensions?.EXT_meshopt_compression ?? view?.extensions?.KHR_meshopt_compression;
}

const overrun = (view: number, end: number, buffer: unknown, { length }: Uint8Array): string =>
  `bufferViews[${view}] ends at byte ${end}, but buffers[${buffer}] has only ${length}`;

async function openBuffer(
  document: GltfDocument,
  index: unknown,
  byUri: Map<string | undefined, Uint8Array>,
): Promise<Uint8Array | string> {
  const uri = valueAt(document.list("buffers"), [index as number, "uri"]);
  if (uri !== undefined && typeof uri !== "string") return `buffers[${index}].uri must be a string`;
  try {
    if (uri !== undefined && !byUri.has(uri)) byUri.set(uri, await openUri(document.file, uri));
    return byUri.get(uri) ?? `buffers[${index}].uri is missing`;
  } catch (error) {
    return `buffers[${index}]: ${(error as Error).message}`;
  }
}

async function loadMeshopt(): Promise<MeshoptDecoder> {
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  await MeshoptDecoder.ready;
  return MeshoptDecoder;
}
