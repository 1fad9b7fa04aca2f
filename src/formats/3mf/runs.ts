// Reads `<vertex/>` and `<triangle/>` elements straight from the bytes, since nearly all of a large model is those.
// At anything out of the ordinary it stops, and the XML parser takes over and says what is wrong.
import { Workspace } from "../../kernel/workspace.js";
import { Byte } from "../byte.js";
import { FARTHEST } from "../limits.js";
import type { Cursor } from "../xml/reader.js";
import { mainFilament, PAINT_KEYS } from "./paint.js";
import { NONE, type TriangleListBuilder } from "./triangle-list.js";

/** Four bytes as one little-endian number. */
enum Word {
  /** `p1="`; the digit is the second byte. */
  p1 = 0x223d3170,
  /** `pid=` */
  pid = 0x3d646970,
}

enum Mark {
  quote = 34,
  less = 60,
  equals = 61,
  greater = 62,
  x = 120,
}

/** Elements in one call of the loader. */
const MOST_ELEMENTS = 2 ** 11;

const layOut = (chunk: Buffer) => Workspace.layOut(chunk, { text: chunk, numbers: 3 * 8 * MOST_ELEMENTS });

export function readVertices({ positions }: TriangleListBuilder, chunk: Buffer, cursor: Cursor): void {
  const { space, at } = layOut(chunk);
  const { loader } = space;
  for (let count = MOST_ELEMENTS; count === MOST_ELEMENTS; ) {
    count = loader.readVertexElements(at.text + cursor.at, FARTHEST, at.numbers, MOST_ELEMENTS);
    if (count === 0) return;
    positions.append(space.doubles(at.numbers, 3 * count));
    cursor.at = loader.runEnd() - at.text;
    cursor.lines += loader.runLines();
  }
}

export function readTriangles(list: TriangleListBuilder, chunk: Buffer, cursor: Cursor, end: number): void {
  const { space, at } = layOut(chunk);
  const { loader } = space;
  const corners = space.ints(at.numbers, 3 * MOST_ELEMENTS);
  const bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
  const words = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
  for (;;) {
    const count = loader.readTriangleElements(at.text + cursor.at, list.vertexCount, at.numbers, MOST_ELEMENTS);
    if (count > 0) list.indices.append(corners.subarray(0, 3 * count));
    const more = loader.moreAttributes();
    const slash = more === 0 ? -1 : readMore(bytes, words, more - at.text, end, list);
    const hasMore = slash >= 0 && bytes[slash + 1] === Mark.greater;
    if (count === 0 && !hasMore) return;
    if (hasMore) for (let corner = 0; corner < 3; corner++) list.indices.push(corners[3 * count + corner]);
    cursor.at = hasMore ? slash + 2 : loader.runEnd() - at.text;
    cursor.lines += loader.runLines();
  }
}

/** pid, p1, p2 and p3. */
const properties = new Int32Array(4);
const latin1 = new TextDecoder("latin1");

/** A triangle's attributes after its vertices. Returns where the closing slash is, or -1. */
function readMore(bytes: Uint8Array, words: DataView, from: number, end: number, list: TriangleListBuilder): number {
  properties.fill(NONE);
  let filament = 0;
  let at = from;
  while (bytes[at] !== Byte.slash) {
    if (at + 4 > end || bytes[at] === Mark.x) return -1;
    const name = at;
    while (bytes[at] > Byte.slash && (bytes[at] < Mark.less || bytes[at] > Mark.greater)) at++;
    if (bytes[at] !== Mark.equals || bytes[at + 1] !== Mark.quote) return -1;
    at += 2;
    const value = at;
    let number = 0;
    let isWhole = true;
    for (; bytes[at] !== Mark.quote; at++) {
      if (bytes[at] === Mark.less || bytes[at] === Byte.lineFeed) return -1;
      isWhole &&= (bytes[at] - Byte.zero) >>> 0 < 10;
      number = (Math.imul(10, number) + bytes[at] - Byte.zero) | 0;
    }
    const word = words.getInt32(name, true);
    const slot = word === Word.pid ? 0 : (word & ~0x300) === (Word.p1 & ~0x300) ? (word >> 8) & 3 || NONE : NONE;
    if (slot !== NONE) {
      if (!isWhole || at === value || at - value > 9) return -1;
      properties[slot] = number;
    } else if (PAINT_KEYS.includes(latin1.decode(bytes.subarray(name, value - 2)))) {
      filament = mainFilament(latin1.decode(bytes.subarray(value, at)));
    }
    for (at++; bytes[at] === Byte.space; ) at++;
  }
  const triangle = list.indices.length / 3;
  list.setProperties(triangle, properties[0], properties[1], properties[2], properties[3]);
  if (filament > 0) list.setFilament(triangle, filament);
  return at;
}
