// JSON.parse cannot pause, and takes a tenth of a second over the lists of a scene with 50,000 meshes.
import type { Steps } from "../../threads/steps.js";

/** A few milliseconds of work. */
const BYTES_A_STEP = 2 ** 19;
const [QUOTE, BACKSLASH, COMMA, LIST, LIST_END, OBJECT, OBJECT_END] = Buffer.from('"\\,[]{}');

/** Parses an object of long lists a piece at a time. Undefined if that fails: the whole text's parser then says why. */
export function* parseLongJson(bytes: Buffer, bytesAStep = BYTES_A_STEP): Steps<unknown> {
  let all: Record<string, unknown[]> = {};
  /** What the piece is made to start with: the key of the list that the last was cut in, and its bracket. */
  let head = "";
  let start = 0;
  try {
    for (const cut of cutsIn(bytes, bytesAStep)) {
      const piece = JSON.parse(head + bytes.toString("utf8", start, cut?.comma) + (cut ? "]}" : ""));
      if (!cut && !head) return piece;
      const [key] = head ? Object.keys(JSON.parse(`${head}]}`)) : [];
      all = { ...all, ...piece, ...(head && { [key]: all[key].concat(piece[key]) }) };
      if (!cut) break;
      [head, start] = [`{${bytes.toString("utf8", cut.key, cut.list + 1)}`, cut.comma + 1];
      yield start / bytes.length;
    }
    return all;
  } catch {
    return undefined;
  }
}

/** Some commas in the lists that the outermost object holds, each with where its list and that list's key start; and last, undefined. */
function* cutsIn(
  bytes: Buffer,
  bytesApart: number,
): Generator<{ key: number; list: number; comma: number } | undefined> {
  let [depth, key, list, due] = [0, 0, 0, bytesApart];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      if (depth === 1) key = at;
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === LIST || byte === OBJECT) {
      if (++depth === 2) list = at;
    } else if (byte === LIST_END || byte === OBJECT_END) depth--;
    else if (byte === COMMA && at >= due && depth === 2 && bytes[list] === LIST) {
      yield { key, list, comma: at };
      due = at + bytesApart;
    }
  }
  yield undefined;
}
