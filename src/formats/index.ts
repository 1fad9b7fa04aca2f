import { transformBox } from "../math/bounds.js";
import type { GeometryKind } from "../mesh/geometry.js";
import { CROWD } from "../scene/count.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { stage } from "../threads/steps.js";
import { bufferOf } from "./byte.js";
import type { Head } from "./head.js";
import { checkLimit, isPlace } from "./limits.js";
import { FormatError, type Includer, type InputFile } from "./reader.js";
import { FOREIGN_FORMATS, FORMATS, type Format, findByName, hasSignature } from "./table.js";

/** How much of a file's start is looked at to tell its format. */
export const HEAD_BYTES = 65_536;
/** The fraction of the progress bar that unpacking takes. */
const GZIP_PROGRESS = 0.4;

/** Reads a file of any format, gzipped or not. Where its content and its name disagree, the content decides. */
export async function readScene(file: InputFile, observer: LoadObserver): Promise<Scene> {
  if (!isGzip(file.bytes)) return readUnpacked(file, observer);
  const { gunzip } = await import("./gzip.js");
  const bytes = await gunzip(file, stage(observer, 0, GZIP_PROGRESS), (start) => checkHead(file.name, start));
  return readUnpacked({ ...file, bytes }, stage(observer, GZIP_PROGRESS, 1));
}

/** Each model is read once, however many files name it. */
export function includerOf(file: InputFile): Includer {
  const { chain = [], loaded = new Map<string, Scene>() } = file.inclusion ?? {};
  const inclusion = { chain: [...chain, file.name], loaded };
  return async (path, observer) => {
    const neighbor = await file.openNeighbor(path);
    if (inclusion.chain.includes(neighbor.name)) throw new FormatError(neighbor, "a file cannot include itself");
    checkLimit(neighbor, "scene files within one another", inclusion.chain.length);
    const model = loaded.get(neighbor.name) ?? (await readScene({ ...neighbor, inclusion }, observer));
    loaded.set(neighbor.name, model);
    return model;
  };
}

/**
 * Rejects for a model that its first `HEAD_BYTES` already condemn, so that the rest need not be read: one in a format that
 * rastty does not read, or whose header states more than a limit allows. Leave out `size` where it is not known.
 */
export async function checkHead(name: string, start: Uint8Array, size = Infinity): Promise<void> {
  if (isGzip(start)) return;
  const head = await headOf(name, start, size);
  // A binary STL file is known only by its size, so without that nothing can be refused for its format.
  const format = size < Infinity ? chooseFormat(head) : FORMATS.find((candidate) => hasSignature(candidate, head));
  await format?.checkHead?.(head);
}

/** Whether a folder lists a file. `readStart` gives its first `HEAD_BYTES`, and is called only if the name leaves a doubt. */
export async function isModelFile(name: string, readStart: () => Promise<Uint8Array>): Promise<boolean> {
  const format = findByName(FORMATS, name);
  if (!format?.genericExtension)
    return format !== undefined && !format.isProgram && (format.listedAs?.test(name) ?? true);
  return (await formatAmongNamesakes(name, await readStart())) !== undefined;
}

/** Of the formats that have a file's extension, the first whose signature it has. */
export async function formatAmongNamesakes(name: string, start: Uint8Array): Promise<Format | undefined> {
  const head = await headOf(name, start, Infinity);
  return FORMATS.find((format) => findByName([format], name) && hasSignature(format, head));
}

/** Whether a file with this start can be given to `readScene` as its head and its `ranges`. */
export async function isReadByRanges(name: string, start: Uint8Array, size: number): Promise<boolean> {
  const isUtf16 = (start[0] ^ start[1]) === 1 && start[0] >= 0xfe;
  return !isGzip(start) && !isUtf16 && chooseFormat(await headOf(name, start, size)).readsRanges === true;
}

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

async function readUnpacked(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const format = chooseFormat(await headOf(file.name, file.bytes, file.ranges?.size ?? file.bytes.length));
  const [read, { asUtf8 }] = await Promise.all([format.load(), import("./utf8.js")]);
  const scene = await read(format.text ? withBytes(file, asUtf8(file)) : file, observer, includerOf(file));
  if (format.up) scene.up = format.up;
  await checkScene(file, scene, observer);
  return scene;
}

/** `bytes` are the file's own in UTF-8. With ranges, they lack at most a byte order mark, which the ranges then skip too. */
function withBytes(file: InputFile, bytes: Uint8Array): InputFile {
  if (!file.ranges) return { ...file, bytes };
  const [{ size, read }, skipped] = [file.ranges, file.bytes.length - bytes.length];
  return { ...file, bytes, ranges: { size: size - skipped, read: (start, length) => read(start + skipped, length) } };
}

const LIMIT_OF = {
  triangles: "triangles",
  lines: "lines",
  points: "points",
  cloud: "points in a cloud",
  splats: "splats",
} as const satisfies Record<GeometryKind, string>;

async function checkScene(file: InputFile, scene: Scene, observer: LoadObserver): Promise<void> {
  const { objects } = scene;
  const totals = new Map<GeometryKind, number>();
  for (const { mesh } of objects) if (mesh.count > 0) totals.set(mesh.kind, (totals.get(mesh.kind) ?? 0) + mesh.count);
  if (totals.size === 0) throw new FormatError(file, "the file has no geometry");
  for (const [kind, total] of totals) checkLimit(file, LIMIT_OF[kind], total);
  // Transforms can carry vertices that are each in range out of it.
  for (const [at, { world, mesh, name }] of objects.entries()) {
    const { min, max } = transformBox(world.matrix, mesh.bounds);
    if (mesh.count > 0 && !(isPlace(...min) && isPlace(...max)))
      throw new FormatError(file, `${name || "an object"} reaches past the limit of 1e30 for a coordinate`);
    if ((at + 1) % CROWD === 0) await observer.progress(1);
  }
}

async function headOf(name: string, start: Uint8Array, size: number): Promise<Head> {
  const { asUtf8 } = await import("./utf8.js");
  const bytes = bufferOf(start).subarray(0, HEAD_BYTES);
  return { name, bytes, size, text: bufferOf(asUtf8({ name, bytes })).toString("latin1") };
}

function chooseFormat(head: Head): Format {
  const named = findByName(FORMATS, head.name);
  // One of a model's several files may be empty, as COLMAP's points are when only the poses are known.
  if (head.size === 0 && !named?.listedAs) throw new FormatError(head, "the file is empty");
  if (named && hasSignature(named, head)) return named;
  const foreign =
    findByName(FOREIGN_FORMATS, head.name) ?? FOREIGN_FORMATS.find((candidate) => hasSignature(candidate, head));
  if (foreign) throw new FormatError(head, `this is ${foreign.kind}, which rastty does not read; ${foreign.advice}`);
  // A damaged file goes to the reader that its name promises, which can say where the fault is.
  const format = FORMATS.find((candidate) => hasSignature(candidate, head)) ?? named;
  if (format) return format;
  const names = FORMATS.map(({ name }) => name).join(", ");
  throw new FormatError(head, `not a model in a format that rastty reads (${names})`);
}
