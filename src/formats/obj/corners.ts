import { Byte } from "../byte.js";
import { LIMITS, overLimit } from "../limits.js";
import { quote, type Scanner } from "../scanner.js";

/** More digits could overflow, and would be past the limit on vertices. */
const LONGEST_INDEX = 9;
const MOST_CORNERS = LIMITS["corners in one face"];

/** The corners of one `f`, `l` or `p` line, each of which is `v`, `v/vt`, `v//vn` or `v/vt/vn`. */
export class CornerReader {
  /** The three indices of each corner, as the file has them; 0 for one that is left out. */
  readonly indices = new Int32Array(3 * MOST_CORNERS);
  count = 0;
  hasSlashes = false;

  /** One loop with no calls on its usual path, since it passes over most of a large file's bytes. */
  read(scanner: Scanner): void {
    const { bytes } = scanner;
    const { indices } = this;
    let { at } = scanner;
    let count = 0;
    let byte = bytes[at] | 0;
    this.hasSlashes = false;
    for (; byte !== Byte.lineFeed; count++) {
      if (byte === Byte.space) byte = bytes[++at] | 0;
      if (byte < Byte.minus || byte === Byte.backslash) {
        scanner.at = at;
        byte = scanner.peek();
        at = scanner.at;
        if (byte === 0) break;
      }
      if (count === MOST_CORNERS) throw scanner.fault(overLimit("corners in one face"));
      const start = at;
      indices[3 * count + 1] = indices[3 * count + 2] = 0;
      let part = 0;
      let isValid = true;
      for (; ; part++) {
        const sign = byte;
        if (sign === Byte.minus || sign === Byte.plus) byte = bytes[++at] | 0;
        const first = at;
        let index = 0;
        for (; (byte - Byte.zero) >>> 0 < 10; byte = bytes[++at] | 0)
          index = (Math.imul(10, index) + byte - Byte.zero) | 0;
        if (at - first > LONGEST_INDEX || (at === first && part === 0)) {
          isValid = false;
          break;
        }
        indices[3 * count + part] = sign === Byte.minus ? -index | 0 : index;
        if (byte !== Byte.slash || part === 2) break;
        byte = bytes[++at] | 0;
        this.hasSlashes = true;
      }
      if (!isValid || (byte > Byte.space && byte !== Byte.hash && byte !== Byte.backslash)) {
        indices[3 * count + part] = 0;
        at = skipBadCorner(scanner, start, part);
        byte = bytes[at] | 0;
      }
    }
    scanner.at = at;
    this.count = count;
  }

  /** Whether the last corner has every part that the first has. */
  endsAsItStarts(): boolean {
    return [1, 2].every((part) => this.indices[part] === 0 || this.indices[3 * (this.count - 1) + part] !== 0);
  }
}

/** Returns where the corner ends. Only its vertex, which is part 0, cannot be done without. */
function skipBadCorner(scanner: Scanner, start: number, badPart: number): number {
  scanner.at = start;
  const cause = `${quote(scanner.word())} is not an index`;
  if (badPart === 0) throw scanner.fault(cause);
  scanner.omitIncomplete("indices", cause);
  return scanner.at;
}
