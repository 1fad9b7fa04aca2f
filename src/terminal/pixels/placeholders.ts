// kitty's Unicode placeholders: characters that each show one cell of an image. tmux keeps and moves them as it does any text.

import type { CellSize } from "../glyph-sets.js";
import type { PixelPatch } from "./patch.js";

const PLACEHOLDER = "\u{10eeee}";

/** The combining marks that stand for 0, 1, 2 and so on in the protocol, as ranges of code points. */
const MARK_RANGES = `305 30D-30E 310 312 33D-33F 346 34A-34C 350-352 357 35B 363-36F 483-487 592-595 597-599 59C-5A1 5A8-5A9
  5AB-5AC 5AF 5C4 610-617 657-65B 65D-65E 6D6-6DC 6DF-6E2 6E4 6E7-6E8 6EB-6EC 730 732-733 735-736 73A 73D
  73F-741 743 745 747 749-74A 7EB-7F1 7F3 816-819 81B-823 825-827 829-82D 951 953-954 F82-F83 F86-F87
  135D-135F 17DD 193A 1A17 1A75-1A7C 1B6B 1B6D-1B73 1CD0-1CD2 1CDA-1CDB 1CE0 1DC0-1DC1 1DC3-1DC9 1DCB-1DCC
  1DD1-1DE6 1DFE 20D0-20D1 20D4-20D7 20DB-20DC 20E1 20E7 20E9 20F0 2CEF-2CF1 2DE0-2DFF A66F A67C-A67D
  A6F0-A6F1 A8E0-A8F1 AAB0 AAB2-AAB3 AAB7-AAB8 AABE-AABF AAC1 FE20-FE26 10A0F 10A38 1D185-1D189
  1D1AA-1D1AD 1D242-1D244`;

/** Listed when they are first needed, to keep that out of start-up. */
let marks: string[] | undefined;

function marksIn(range: string): string[] {
  const [first, last = first] = range.split("-").map((hex) => Number.parseInt(hex, 16));
  return Array.from({ length: last - first + 1 }, (_, step) => String.fromCodePoint(first + step));
}

/** tmux hands what is inside this to the outer terminal, unread. */
export const throughTmux = (sequence: string): string => `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\`;

/**
 * Placeholders for the cells of a patch, but for those under text. Only the lowest and the highest byte of the id may
 * be set: the first is sent as one of the 256 colours, which tmux never changes.
 */
export function placeholders(patch: PixelPatch, id: number, cell: CellSize): string {
  const { left, top, columns, rows, isText } = patch;
  marks ??= MARK_RANGES.split(/\s+/).flatMap(marksIn);
  let text = `\x1b[38;5;${id & 255}m`;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      if (isText(column, row)) continue;
      if (column === 0 || isText(column - 1, row)) text += `\x1b[${top + row + 1};${left + column + 1}H`;
      text += backgroundOf(patch, column, row, cell) + PLACEHOLDER + marks[row] + marks[column] + marks[id >>> 24];
    }
  }
  return `${text}\x1b[0m`;
}

/**
 * tmux drops an image that is sent to a hidden window. So a cell that the image fills has its colour behind it, and
 * a rough picture is left.
 */
function backgroundOf({ pixels, columns }: PixelPatch, column: number, row: number, cell: CellSize): string {
  const width = columns * cell.width;
  const corner = row * cell.height * width + column * cell.width;
  for (let y = 0; y < cell.height; y++) {
    for (let x = 0; x < cell.width; x++) if (pixels[corner + y * width + x] >>> 24 < 255) return "\x1b[49m";
  }
  const middle = pixels[corner + (cell.height >> 1) * width + (cell.width >> 1)];
  return `\x1b[48;2;${middle & 255};${(middle >> 8) & 255};${(middle >> 16) & 255}m`;
}
