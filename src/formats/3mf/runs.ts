// Reads `<vertex/>` and `<triangle/>` elements straight from the bytes, since nearly all of a large model is those.
// At anything out of the ordinary it stops, and the XML parser takes over and says what is wrong.
import { Byte } from "../byte.js";
import { mainFilament, PAINT_KEYS } from "./paint.js";
import { NONE, type TriangleListBuilder } from "./triangle-list.js";
import type { Cursor } from "./xml.js";

/** Four bytes as one little-endian number. */
enum Word {
  /** `<ver` and `tex ` */
  vertexStart = 0x7265763c,
  vertexEnd = 0x20786574,
  /** `<tri` and `angl` */
  triangleStart = 0x6972743c,
  triangleMiddle = 0x6c676e61,
  /** `v1="` and `p1="`; the digit is the second byte. */
  v1 = 0x223d3176,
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

/** The shortest element is longer than this, and no test of a word reads further past where it starts. */
const LOOK_AHEAD = 12;
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export function readVertices({ positions }: TriangleListBuilder, chunk: Buffer, cursor: Cursor, end: number): void {
  const bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
  const words = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
  while (readVertex(bytes, words, cursor, end, positions.reserve(positions.length + 3), positions.length)) {
    positions.length += 3;
  }
}

function readVertex(
  bytes: Uint8Array,
  words: DataView,
  cursor: Cursor,
  end: number,
  out: Float64Array,
  offset: number,
): boolean {
  let { at, lines } = cursor;
  for (; bytes[at] <= Byte.space; at++) if (bytes[at] === Byte.lineFeed) lines++;
  if (at + LOOK_AHEAD > end) return false;
  if (words.getInt32(at, true) !== Word.vertexStart || words.getInt32(at + 4, true) !== Word.vertexEnd) return false;
  at += 8;
  for (let axis = 0; axis < 3; axis++) {
    if (bytes[at] !== Mark.x + axis || bytes[at + 1] !== Mark.equals || bytes[at + 2] !== Mark.quote) return false;
    at += 3;
    const sign = bytes[at] === Byte.minus ? -1 : 1;
    if (sign < 0) at++;
    const first = at;
    // Nine digits at a time, in 32-bit integers, since doubles cost an allocation each until this has been compiled.
    let high = 0;
    let low = 0;
    let lowDigits = 0;
    let point = -1;
    let byte = bytes[at];
    for (; ; byte = bytes[++at]) {
      if ((byte - Byte.zero) >>> 0 < 10) {
        if (lowDigits === 9) {
          high = 1e9 * high + low;
          low = lowDigits = 0;
        }
        low = (Math.imul(10, low) + byte - Byte.zero) | 0;
        lowDigits++;
      } else if (byte === Byte.dot && point < 0) point = at + 1;
      else break;
    }
    if (lowDigits === 0) return false;
    let digits = high * POWERS_OF_TEN[lowDigits] + low;
    let power = point < 0 ? 0 : point - at;
    if ((byte | 0x20) === Byte.e) {
      const direction = bytes[++at] === Byte.minus ? -1 : 1;
      if (direction < 0 || bytes[at] === Byte.plus) at++;
      const exponentStart = at;
      let exponent = 0;
      for (byte = bytes[at]; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at])
        exponent = 10 * exponent + byte - Byte.zero;
      if (at === exponentStart) return false;
      power += direction * exponent;
    }
    if (byte !== Mark.quote || at - first > 40 || power > 22 || power < -44) return false;
    if (power < -22) digits /= POWERS_OF_TEN[-22 - power];
    const size = power > 0 ? digits * POWERS_OF_TEN[power] : digits / POWERS_OF_TEN[Math.min(22, 0 - power)];
    if (size > 1e30) return false;
    out[offset + axis] = sign * size;
    for (at++; bytes[at] === Byte.space; ) at++;
  }
  if (bytes[at] !== Byte.slash || bytes[at + 1] !== Mark.greater) return false;
  cursor.at = at + 2;
  cursor.lines = lines;
  return true;
}

export function readTriangles(list: TriangleListBuilder, chunk: Buffer, cursor: Cursor, end: number): void {
  const bytes = new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
  const words = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
  while (readTriangle(bytes, words, cursor, end, list)) list.indices.length += 3;
}

function readTriangle(
  bytes: Uint8Array,
  words: DataView,
  cursor: Cursor,
  end: number,
  list: TriangleListBuilder,
): boolean {
  let { at, lines } = cursor;
  for (; bytes[at] <= Byte.space; at++) if (bytes[at] === Byte.lineFeed) lines++;
  if (at + LOOK_AHEAD > end) return false;
  if (words.getInt32(at, true) !== Word.triangleStart || words.getInt32(at + 4, true) !== Word.triangleMiddle)
    return false;
  if (bytes[at + 8] !== Byte.e || bytes[at + 9] !== Byte.space) return false;
  at += 10;
  const { vertexCount } = list;
  const offset = list.indices.length;
  const out = list.indices.reserve(offset + 3);
  for (let corner = 0; corner < 3; corner++) {
    if (at + 4 > end || words.getInt32(at, true) !== Word.v1 + (corner << 8)) return false;
    at += 4;
    const first = at;
    let vertex = 0;
    let byte = bytes[at];
    for (; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at]) vertex = (Math.imul(10, vertex) + byte - Byte.zero) | 0;
    if (byte !== Mark.quote || at === first || at - first > 9 || vertex >= vertexCount) return false;
    out[offset + corner] = vertex;
    for (at++; bytes[at] === Byte.space; ) at++;
  }
  if (bytes[at] !== Byte.slash) at = readMore(bytes, words, at, end, list);
  if (at < 0 || bytes[at + 1] !== Mark.greater) return false;
  cursor.at = at + 2;
  cursor.lines = lines;
  return true;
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
