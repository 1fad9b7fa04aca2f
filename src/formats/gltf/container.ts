import { unescape as unescapeUri } from "node:querystring";
import { type Progress, runSteps } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { parseJson } from "../json.js";
import { FormatError, type InputFile } from "../reader.js";
import { parseLongJson } from "./long-json.js";

const GLB = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** A GLB file is a 12-byte header and then chunks, each a length, a type and that many bytes. */
export async function unpack(file: InputFile, progress: Progress): Promise<{ json: unknown; binary?: Uint8Array }> {
  const bytes = bufferOf(file.bytes);
  const parse = async (text: Uint8Array): Promise<unknown> =>
    (await runSteps(parseLongJson(bufferOf(text)), progress)) ?? parseJson(file, text, nonFiniteAsNull);
  if (bytes.length < 4 || bytes.readUInt32LE(0) !== GLB) return { json: await parse(bytes) };
  const need = (end: number, what: string): void => {
    if (end > bytes.length) throw new FormatError(file, `cut short at byte ${bytes.length}: ${what} ends at ${end}`);
  };
  need(12, "the header");
  checkVersion(file, String(bytes.readUInt32LE(4)));
  const chunkAt = (start: number, type: number): Uint8Array | undefined => {
    need(start + 8, "a chunk's header");
    if (bytes.readUInt32LE(start + 4) !== type) return undefined;
    const end = start + 8 + bytes.readUInt32LE(start);
    need(end, type === JSON_CHUNK ? "the JSON chunk" : "the binary chunk");
    return bytes.subarray(start + 8, end);
  };
  const text = chunkAt(12, JSON_CHUNK);
  if (!text) throw new FormatError(file, "the chunk at byte 12 must be JSON");
  // Chunks are padded to a multiple of four bytes. Some exporters do not count the padding, and some write none.
  const binaryAt = (start: number) => (start + 8 <= bytes.readUInt32LE(8) ? chunkAt(start, BINARY_CHUNK) : undefined);
  const binary = binaryAt(20 + text.length) ?? binaryAt(20 + 4 * Math.ceil(text.length / 4));
  // Some exporters pad the text with zeros, where the format asks for spaces.
  return { json: await parse(text.subarray(0, text.findLastIndex(Boolean) + 1)), binary };
}

/** Exporters in Python and C print NaN and infinity in ways that JSON lacks. Strings are matched to pass over them. */
const nonFiniteAsNull = (text: string): string =>
  text.replace(
    /("[^"\\]*(?:\\.[^"\\]*)*"?)|-?\b(?:nan(?:\(ind\))?|infinity|inf)(?!\w)/gi,
    (_, string) => string ?? "null",
  );

export function checkVersion(file: InputFile, version: string): void {
  if (Number.parseInt(version, 10) === 2) return;
  const advice = "convert it with: assimp export FILE model.glb";
  throw new FormatError(file, `this is glTF version ${version}, but rastty reads version 2; ${advice}`);
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

/** Tells the file of all that it names, used or not: buffers, pictures, and the sounds and such of extensions. */
export function mentionUris(file: InputFile, { buffers, images, extensions }: Record<string, unknown>): void {
  const values = [buffers, images, extensions];
  for (const value of values) {
    for (const [key, inner] of typeof value === "object" ? Object.entries(value ?? {}) : []) {
      if (typeof inner !== "string") values.push(inner);
      else if (/uri$/i.test(key) && !isDataUri(inner))
        for (const path of new Set([unescapeUri(inner), inner])) file.mention(path);
    }
  }
}

/** The bytes of a data URI, or of a neighbouring file. */
export async function openUri(file: InputFile, uri: string): Promise<Uint8Array> {
  if (isDataUri(uri)) return Buffer.from(uri.slice(uri.indexOf(",") + 1), "base64");
  const path = unescapeUri(uri);
  // Exporters that do not escape names can write a percent sign that is part of one.
  const literally = (error: Error): Promise<InputFile> => file.openNeighbor(uri).catch(() => Promise.reject(error));
  return (await file.openNeighbor(path).catch(literally)).bytes;
}
