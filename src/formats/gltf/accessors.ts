import { type Accessor, type JSONDocument, Logger, NodeIO, type TypedArray } from "@gltf-transform/core";
import { FormatError, type InputFile } from "../reader.js";
import { COMPONENT_BYTES, type Gltf } from "./schema.js";

/** A file's arrays of numbers, however they were stored: interleaved, sparse, quantised, or packed by Draco or meshopt. */
export class Accessors {
  private constructor(
    private readonly file: InputFile,
    private readonly decoded: readonly Accessor[],
  ) {}

  /**
   * glTF Transform is given the arrays alone. Its document would drop a node's second parent and a matrix's shear,
   * and it gives up on the whole file over one unknown extension or one texture that it cannot find.
   */
  static async decode(file: InputFile, gltf: Gltf, buffers: Map<number, Uint8Array>): Promise<Accessors> {
    const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    const dracoPrimitives = gltf.meshes
      .flatMap(({ primitives }) => primitives)
      .filter(({ extensions }) => extensions.KHR_draco_mesh_compression)
      .map(({ attributes, indices, extensions }) => ({ attributes, indices, extensions }));
    const extensionsUsed: string[] = [];
    if (dracoPrimitives.length > 0) extensionsUsed.push(await addDraco(io));
    if (gltf.bufferViews.some((view) => view.extensions?.EXT_meshopt_compression)) {
      extensionsUsed.push(await addMeshopt(io));
    }
    const json = {
      asset: { version: "2.0" },
      extensionsUsed,
      buffers: gltf.buffers.map((_, index) => ({ uri: String(index) })),
      bufferViews: gltf.bufferViews,
      accessors: gltf.accessors,
      meshes: [{ primitives: dracoPrimitives }],
    };
    try {
      const document = await io.readJSON({ json, resources: Object.fromEntries(buffers) } as JSONDocument);
      return new Accessors(file, document.getRoot().listAccessors());
    } catch (error) {
      const cause = error instanceof Error ? error.message : "it cannot be decoded";
      throw new FormatError(file, `the ${extensionsUsed.join(" or ") || "accessor"} data is damaged: ${cause}`);
    }
  }

  count(index: number): number {
    return this.decoded[index].getCount();
  }

  /** How many numbers make an element. */
  size(index: number): number {
    return this.decoded[index].getElementSize();
  }

  /** The numbers as stored, once it is known that there are `count` elements of `size` each. */
  stored(index: number, size: number, count: number = this.count(index)): TypedArray {
    if (this.size(index) !== size) throw this.fault(index, `must have ${size} numbers an element`);
    if (this.count(index) < count) throw this.fault(index, `has ${this.count(index)} elements, but needs ${count}`);
    return this.decoded[index].getArray() as TypedArray;
  }

  /** The first `count` elements, or those numbered in `rows`, with normalized integers scaled to fractions. */
  floats(index: number, size: number, count: number = this.count(index), rows?: Uint32Array): Float32Array {
    const stored = this.stored(index, size, count);
    if (!rows && stored instanceof Float32Array) return stored.subarray(0, size * count);
    const values = new Float32Array(size * (rows?.length ?? count));
    const [scale, lowest] = this.#scaling(index);
    for (let element = 0, at = 0; at < values.length; element++) {
      const start = size * (rows ? rows[element] : element);
      for (let part = 0; part < size; part++) values[at++] = Math.max(lowest, stored[start + part] / scale);
    }
    return values;
  }

  /** Like `floats`, for numbers that nothing could stand in for. */
  finite(index: number, size: number, count?: number, rows?: Uint32Array): Float32Array {
    const values = this.floats(index, size, count, rows);
    for (let at = 0; at < values.length; at++) {
      if (!Number.isFinite(values[at])) throw this.fault(index, `holds ${values[at]}, which is not a finite number`);
    }
    return values;
  }

  fault(index: number, cause: string): FormatError {
    return new FormatError(this.file, `accessors[${index}] ${cause}`);
  }

  #scaling(index: number): [scale: number, lowest: number] {
    const accessor = this.decoded[index];
    const type = accessor.getComponentType() as keyof typeof COMPONENT_BYTES;
    if (!accessor.getNormalized() || type === FLOAT) return [1, -Infinity];
    return [2 ** (8 * COMPONENT_BYTES[type] - (SIGNED.includes(type) ? 1 : 0)) - 1, -1];
  }
}

const FLOAT = 5126;
const SIGNED = [5120, 5122];

async function addDraco(io: NodeIO): Promise<string> {
  const { KHRDracoMeshCompression } = await import("@gltf-transform/extensions");
  const { createDecoderModule } = await import("draco3dgltf");
  io.registerExtensions([KHRDracoMeshCompression]);
  io.registerDependencies({ "draco3d.decoder": await createDecoderModule() });
  return KHRDracoMeshCompression.EXTENSION_NAME;
}

async function addMeshopt(io: NodeIO): Promise<string> {
  const { EXTMeshoptCompression } = await import("@gltf-transform/extensions");
  const { MeshoptDecoder } = await import("meshoptimizer/decoder");
  await MeshoptDecoder.ready;
  io.registerExtensions([EXTMeshoptCompression]).registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  return EXTMeshoptCompression.EXTENSION_NAME;
}
