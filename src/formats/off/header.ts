import { checkLimit } from "../limits.js";
import type { Scanner } from "../scanner.js";

export interface OffHeader {
  readonly vertices: number;
  readonly faces: number;
  readonly hasNormals: boolean;
  readonly hasColors: boolean;
  readonly hasUvs: boolean;
  /** Each vertex has a fourth, homogeneous coordinate. */
  readonly hasWeights: boolean;
}

/** "0 0 0" and a line's end. */
const SHORTEST_VERTEX = 6;

/** Reads the keyword, which may be missing, and the counts, which may follow it on its line with no space between. */
export function readOffHeader(scanner: Scanner): OffHeader {
  scanner.skipBlankLines();
  const [keyword = "", prefix = ""] = /^((?:ST)?[CN]{0,2}4?n?)OFF/i.exec(scanner.ahead(12)) ?? [];
  scanner.at += keyword.length;
  if (scanner.accept("binary")) throw scanner.fault("this is binary OFF, which rastty does not read; save it as text");
  const numbers = new Float64Array(3);
  if (prefix.endsWith("n")) {
    scanner.skipBlankLines();
    scanner.numbers(numbers, 0, 1);
    if (numbers[0] !== 3) throw scanner.fault(`its vertices have ${numbers[0]} dimensions, and rastty draws 3`);
  }
  scanner.skipBlankLines();
  const given = scanner.numbers(numbers, 0, 3, 2);
  const [vertices, faces] = numbers;
  if (given < 2 || ![vertices, faces].every((count) => Number.isInteger(count) && count >= 0)) {
    throw scanner.fault("expected the numbers of vertices and faces");
  }
  checkLimit(scanner.file, "vertices", vertices);
  checkLimit(scanner.file, "triangles", faces);
  if (SHORTEST_VERTEX * vertices > scanner.bytes.length - scanner.at) {
    throw scanner.fault(`cut short: the file is too small for the ${vertices} vertices that it states`);
  }
  scanner.nextLine();
  const has = (letters: string): boolean => prefix.replace(/n$/, "").toUpperCase().includes(letters);
  return { vertices, faces, hasNormals: has("N"), hasColors: has("C"), hasUvs: has("ST"), hasWeights: has("4") };
}
