import type { LoadObserver } from "../../scene/source.js";
import { countInSteps } from "../../threads/steps.js";
import type { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { BinaryBody } from "./binary.js";
import { hasData, type PlyHeader } from "./header.js";
import type { Table } from "./table.js";
import { TextBody } from "./text.js";

/** Few enough that they stay in the processor's cache. */
const STREAMED_ROWS = 256;

/** Is given the vertices' table, and returns what takes so many rows from it each time that it has been refilled. */
export type VertexStream = (table: Table) => (rows: number) => void;

/** Each element that has rows, by name. With `stream`, the vertices are not kept but handed on a few at a time. */
export async function readTables(
  file: InputFile,
  header: PlyHeader,
  observer: LoadObserver,
  omissions: Omissions,
  stream?: VertexStream,
): Promise<Map<string, Table>> {
  const { encoding, elements, dataStart } = header;
  const body =
    encoding === "ascii"
      ? new TextBody(Object.assign(new Scanner(file, omissions), { at: dataStart }))
      : new BinaryBody(file, dataStart, encoding === "binary_little_endian");
  const tables = new Map<string, Table>();
  for (const element of elements.filter(hasData)) {
    if (tables.has(element.name)) throw new FormatError(file, `the header has two elements named ${element.name}`);
    const isStreamed = stream && element.name === "vertex";
    const table = body.begin(element, isStreamed ? STREAMED_ROWS : undefined);
    const take = isStreamed && stream(table);
    const report = () => observer.progress(body.at / file.bytes.length);
    await countInSteps(table.rows, report, (first, end) => {
      if (!take) return body.readRows(table, first, end);
      for (table.firstRow = first; table.firstRow < end; table.firstRow += STREAMED_ROWS) {
        const rows = Math.min(STREAMED_ROWS, end - table.firstRow);
        body.readRows(table, table.firstRow, table.firstRow + rows);
        take(rows);
      }
    });
    tables.set(table.name, table);
  }
  const surplus = body.checkEnd();
  if (surplus) throw surplus;
  return tables;
}
