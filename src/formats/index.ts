import { countPrimitives } from "../scene/count.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { explainForeign } from "./foreign.js";
import { checkLimit, isPlace } from "./limits.js";
import { FormatError, type InputFile, type Reader } from "./reader.js";
import { hasBinaryStlSize, looksLikeTextStl } from "./stl/layout.js";

export interface Format {
  readonly name: string;
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  /** Whether the content looks like this format. `head` is the start of `bytes`, read as Latin-1. */
  recognizes(head: string, bytes: Buffer): boolean;
  /** Imports the reader, so that a format costs nothing until it is opened. */
  load(): Promise<Reader>;
}

/** Where content could pass for two formats the first wins, so those with the surest signs come first. */
const FORMATS: readonly Format[] = [
  {
    name: "glTF",
    extensions: ["gltf", "glb"],
    recognizes: (head) =>
      /^glTF|^(\xef\xbb\xbf)?\s*\{.*"(asset"\s*:\s*\{|(accessors|bufferViews)"\s*:\s*\[)/s.test(head),
    load: async () => (await import("./gltf/index.js")).readGltf,
  },
  {
    name: "3MF",
    extensions: ["3mf"],
    recognizes: (head) => head.startsWith("PK\x03\x04"),
    load: async () => (await import("./3mf/index.js")).read3mf,
  },
  {
    name: "scene",
    extensions: ["json"],
    recognizes: (head) => /^(\xef\xbb\xbf)?\s*\{.*"objects"\s*:\s*\[/s.test(head),
    load: async () => (await import("./scene-file/index.js")).readSceneFile,
  },
  {
    name: "PLY",
    extensions: ["ply"],
    recognizes: (head) => /^(\xef\xbb\xbf)?\s*ply\s/i.test(head),
    load: async () => (await import("./ply/index.js")).readPly,
  },
  {
    name: "STL",
    extensions: ["stl"],
    recognizes: (head, bytes) => hasBinaryStlSize(bytes) || looksLikeTextStl(head),
    load: async () => (await import("./stl/index.js")).readStl,
  },
  {
    name: "3DS",
    extensions: ["3ds"],
    // The main chunk, and in it the chunk of the version or of the editor.
    recognizes: (_, bytes) => /^4d4d.{8}(0200|3d3d)/.test(bytes.toString("hex", 0, 8)),
    load: async () => (await import("./3ds/index.js")).read3ds,
  },
  {
    name: "OBJ",
    extensions: ["obj"],
    recognizes: (head) => /^(\xef\xbb\xbf)?[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m.test(head),
    load: async () => (await import("./obj/index.js")).readObj,
  },
];

export const HEAD_BYTES = 65_536;
/** The share of the progress bar that unpacking takes. */
const GZIP_SHARE = 0.4;

/** Reads a file of any format, gzipped or not. Where its content and its name disagree, the content decides. */
export async function readScene(file: InputFile, observer: LoadObserver): Promise<Scene> {
  if (file.bytes[0] !== 0x1f || file.bytes[1] !== 0x8b) return readUnpacked(file, observer);
  const { gunzip } = await import("./gzip.js");
  const bytes = await gunzip(file, stage(observer, 0, GZIP_SHARE));
  const unpacked = { ...file, bytes, openNeighbor: (path: string) => file.openNeighbor(path) };
  return readUnpacked(unpacked, stage(observer, GZIP_SHARE, 1));
}

/** The format that a file's name promises. */
export function formatOfName(name: string): Format | undefined {
  const extension = extensionOf(name);
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

async function readUnpacked(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const read = await chooseFormat(file).load();
  const scene = await read(file, observer);
  const { triangles, lines, points } = countPrimitives(scene);
  if (triangles + lines + points === 0) throw new FormatError(file, "the file has no geometry");
  checkLimit(file, "triangles", triangles);
  checkLimit(file, "lines", lines);
  checkLimit(file, "points", points);
  // Transforms can carry vertices that are each in range out of it.
  const stray = scene.objects.find(
    ({ worldBounds: { min, max }, mesh }) => mesh.count > 0 && !(isPlace(...min) && isPlace(...max)),
  );
  if (stray)
    throw new FormatError(file, `${stray.name || "an object"} reaches past the limit of 1e30 for a coordinate`);
  return scene;
}

function chooseFormat(file: InputFile): Format {
  if (file.bytes.length === 0) throw new FormatError(file, "the file is empty");
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  const named = formatOfName(file.name);
  if (named?.recognizes(head, bytes)) return named;
  const foreign = explainForeign(extensionOf(file.name), head);
  if (foreign) throw new FormatError(file, foreign);
  // A damaged file goes to the reader that its name promises, which can say where the fault is.
  const format = FORMATS.find((candidate) => candidate.recognizes(head, bytes)) ?? named;
  if (format) return format;
  throw new FormatError(
    file,
    `not a model in a format that rastty reads (${FORMATS.map(({ name }) => name).join(", ")})`,
  );
}

function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

/** An observer for a part of the work. */
export function stage(observer: LoadObserver, from: number, to: number): LoadObserver {
  return {
    warn: (message) => observer.warn(message),
    progress: (fraction) => observer.progress(from + (to - from) * fraction),
  };
}
