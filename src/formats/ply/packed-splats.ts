import { FormatError, type InputFile } from "../reader.js";
import { Type } from "./header.js";
import { Table } from "./table.js";

const SPLATS_A_CHUNK = 256;

/** Which packed word holds each number and where, and the suffix of its range's names in a chunk. */
const FIELDS = [
  { name: "x", range: "x", word: 0, shift: 21, bits: 11 },
  { name: "y", range: "y", word: 0, shift: 11, bits: 10 },
  { name: "z", range: "z", word: 0, shift: 0, bits: 11 },
  { name: "red", range: "r", word: 1, shift: 24, bits: 8 },
  { name: "green", range: "g", word: 1, shift: 16, bits: 8 },
  { name: "blue", range: "b", word: 1, shift: 8, bits: 8 },
];

/**
 * The plain vertices of a splat file that SuperSplat compressed, and any others as they are. Each packed number is a
 * fraction of a range that its chunk states; older files state none for colours, which then run from 0 to 1.
 */
export function unpackSplats(file: InputFile, vertices: Table, chunks: Table): Table {
  const words = vertices.find("packed_position packed_color");
  if (!words || !chunks.find("min_x min_y min_z max_x max_y max_z")) return vertices;
  const needed = Math.ceil(vertices.rows / SPLATS_A_CHUNK);
  if (chunks.rows < needed) {
    throw new FormatError(file, `${vertices.rows} splats need ${needed} chunks, but the file has ${chunks.rows}`);
  }
  const properties = FIELDS.map(({ name, word }) => ({
    name,
    type: word === 0 ? Type.float32 : Type.uint8,
    lengthType: undefined,
  }));
  const plain = new Table({ name: vertices.name, count: vertices.rows, properties }, false, vertices.fault);
  for (const [column, { range, word, shift, bits }] of FIELDS.entries()) {
    const [min, max] = chunks.find(`min_${range} max_${range}`) ?? [];
    const [packed, { values }] = [words[word].values, plain.columns[column]];
    const [most, scale] = [2 ** bits - 1, word === 0 ? 1 : 255];
    for (let row = 0; row < values.length; row++) {
      const fraction = ((packed[row] >>> shift) & most) / most;
      const chunk = Math.floor(row / SPLATS_A_CHUNK);
      values[row] = scale * (min ? min.values[chunk] + fraction * (max.values[chunk] - min.values[chunk]) : fraction);
    }
  }
  return plain;
}
