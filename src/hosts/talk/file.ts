// A talk's bytes, in whichever encoding its editor chose.

import { isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { statOf } from "../paths.js";
import { readFile } from "../read-file.js";

const MAX_BYTES = 2 ** 18;

export interface TalkText {
  readonly text: string;
  readonly encoding: "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";
}

export async function readTalk(path: string): Promise<TalkText> {
  if ((statOf(path)?.size ?? 0) > MAX_BYTES) throw new Error(`${path}: a talk may have at most ${MAX_BYTES / 1024} KB`);
  const bytes = await readFile(path, path);
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
  return { text: new TextDecoder(encoding).decode(bytes), encoding };
}

/** Further text for a talk, with the line ends and in the encoding that it has. Undefined if that lacks a character. */
export function bytesToMatch({ text, encoding }: TalkText, addition: string): Buffer | undefined {
  const lines = addition.replaceAll("\n", /\r\n?|\n/.exec(text)?.[0] ?? "\n");
  if (encoding === "utf-8") return Buffer.from(lines);
  if (encoding === "windows-1252") return /[^\0-\x7f\xa0-\xff]/.test(lines) ? undefined : Buffer.from(lines, "latin1");
  const bytes = Buffer.from(lines, "utf16le");
  return encoding === "utf-16le" ? bytes : bytes.swap16();
}
