import type { ByteWriter } from "../byte-writer.js";
import { blueOf, greenOf, redOf } from "../rgb.js";
import { type IndexedImage, UNPAINTED } from "./sixel-palette.js";

/** The character for a column of six pixels with none set. Each set pixel adds its bit, from the top. */
const BLANK = 0x3f;

/** Writes a sixel image at the cursor. What lies under its unpainted pixels stays. */
export function writeSixel(out: ByteWriter, { palette, indices }: IndexedImage, width: number): void {
  const height = indices.length / width;
  const percent = (byte: number): number => Math.round(byte / 2.55);
  const registers = palette.map(
    (color, index) => `#${index};2;${percent(redOf(color))};${percent(greenOf(color))};${percent(blueOf(color))}`,
  );
  out.append(`\x1bP0;1;0q"1;1;${width};${height}${registers.join("")}`);

  // A band of six rows is painted once for each colour in it, from that colour's first column to its last.
  const columns = new Uint8Array(palette.length * width);
  const starts = new Int32Array(palette.length);
  const ends = new Int32Array(palette.length);
  for (let top = 0; top < height; top += 6) {
    if (top > 0) out.append("-");
    starts.fill(width);
    ends.fill(0);
    for (let y = top; y < Math.min(top + 6, height); y++) {
      for (let x = 0; x < width; x++) {
        const index = indices[y * width + x];
        if (index === UNPAINTED) continue;
        columns[index * width + x] |= 1 << (y - top);
        if (x < starts[index]) starts[index] = x;
        if (x >= ends[index]) ends[index] = x + 1;
      }
    }
    for (let index = 0; index < palette.length; index++) {
      if (ends[index] === 0) continue;
      out.reserve(width + 16);
      out.ascii("#");
      out.decimal(index);
      repeat(out, 0, starts[index]);
      writeRuns(out, columns, index * width + starts[index], index * width + ends[index]);
      out.ascii("$");
    }
  }
  out.append("\x1b\\");
}

/** Writes these columns and clears them for the next band. */
function writeRuns(out: ByteWriter, columns: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; ) {
    const first = at;
    while (at < end && columns[at] === columns[first]) at++;
    repeat(out, columns[first], at - first);
  }
  columns.fill(0, start, end);
}

function repeat(out: ByteWriter, bits: number, count: number): void {
  if (count > 3) {
    out.ascii("!");
    out.decimal(count);
    out.byte(BLANK + bits);
  } else {
    for (let n = 0; n < count; n++) out.byte(BLANK + bits);
  }
}
