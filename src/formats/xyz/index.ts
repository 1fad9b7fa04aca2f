// Points as a table of text: XYZ, PTS and CSV.

import type { Points } from "../../mesh/cloud-block.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { SURVEY_CLASSES } from "../cloud/classes.js";
import { findOrigin, projectPoints } from "../cloud/geographic.js";
import { LoadingCloud } from "../cloud/loading.js";
import { Omissions } from "../omissions.js";
import { rangesOf } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote, textOf } from "../scanner.js";
import { tableLayoutOf, unitOfAxis } from "./columns.js";
import { fieldsOf, isComment, isNumber, numberOfField } from "./fields.js";
import { RowReader } from "./rows.js";
import { isInDegrees, shapeOfTable, type TableShape } from "./shape.js";
import { pointsOfRows, readRows, spreadRows } from "./table-reader.js";

const OUTLINED_BYTES = 2 ** 16;

export async function readPointTable(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const { size } = rangesOf(file);
  const head = bufferOf(file.bytes).toString("latin1", 0, OUTLINED_BYTES);
  const table = shapeOfTable(head, head.length >= size);
  if (!table) throw new FormatError(file, "no line near the start has the three numbers of a point");
  const format = /\.pts(\.gz)?$/i.test(file.name) ? "PTS" : /\.[ct]sv(\.gz)?$/i.test(file.name) ? "CSV" : "XYZ";

  const columns = Math.max(table.rows[0].length, ...(table.axes ?? []).map((column) => column + 1));
  const reader = new RowReader(table.separator, columns);
  const first = table.rows.map((fields) => Float64Array.from(reader.row, (_, column) => numberOfField(fields[column])));
  const probes = [...first, ...(await spreadRows(file, lengthOfLines(head, table.skipped + first.length), reader))];
  const stated = tableLayoutOf(file, table, probes);
  const origin = isInDegrees(table) ? findOrigin(pointsOfRows(stated, probes)) : undefined;
  const [across, up] = [origin ? { name: "m", metres: 1 } : unitOfAxis(table, 0), unitOfAxis(table, 2)];
  const prepare = across && up && ((row: Float64Array) => (row[stated.axes[2]] *= up.metres / across.metres));
  const layout = { ...stated, prepare };
  const place = (points: Points): Points => (origin ? projectPoints(points, origin) : points);
  const cloud = new LoadingCloud(file, observer, { format, unit: across?.name, origin }, SURVEY_CLASSES);

  const rows = new RowJudge(file, table, reader, layout.axes);
  await readRows(file, observer, { start: 0, reader, layout, place, accept: () => rows.isPoint() }, cloud);
  rows.checkCount();
  const scene = cloud.finish();
  rows.omissions.report(observer, cloud.count > 0);
  return scene;
}

const lengthOfLines = (text: string, count: number): number =>
  text.split(/(?<=\n|\r(?!\n))/, count).reduce((length, line) => length + line.length, 0);

/** Tells points from the other lines of a table. */
class RowJudge {
  readonly omissions = new Omissions();
  readonly #axisBits: number;
  /** PTS begins each scan with the number of its points. */
  #scan: { line: number; stated: number; found: number } | undefined;

  constructor(
    private readonly file: InputFile,
    private readonly table: TableShape,
    private readonly reader: RowReader,
    private readonly axes: readonly number[],
  ) {
    this.#axisBits = axes.reduce((bits, column) => bits | (1 << Math.min(31, column)), 0);
  }

  isPoint(): boolean {
    const { reader, axes } = this;
    const { row, line, fieldCount, numberBits } = reader;
    const isComplete =
      (numberBits & this.#axisBits) === this.#axisBits || !Number.isNaN(row[axes[0]] + row[axes[1]] + row[axes[2]]);
    // A comment's mark spoils only the first field, which need not be a coordinate.
    if (isComplete && line > this.table.skipped && (numberBits & 1 || !isComment(reader.text))) {
      if (this.#scan) this.#scan.found++;
      return true;
    }
    if (fieldCount === 1 && /^\s*\d+$/.test(reader.text) && /\.pts(\.gz)?$/i.test(this.file.name)) {
      this.checkCount();
      this.#scan = { line, stated: row[0], found: 0 };
    } else if (fieldCount > 0 && line > this.table.skipped) this.#omit();
    return false;
  }

  checkCount(): void {
    const { line, stated = 0, found = 0 } = this.#scan ?? {};
    if (found >= stated) return;
    const [wanted, had] = [stated, found].map((count) => count.toLocaleString("en"));
    throw new FormatError(this.file, `cut short: the scan states ${wanted} points, but has ${had}`, line);
  }

  /** Comments, empty rows, a repeated header and the counts of further scans are nothing to warn of. */
  #omit(): void {
    const { file, reader, table, axes } = this;
    const fields = fieldsOf(reader.text, table.separator);
    const isHeader = table.names && axes.every((column) => fields[column] === table.names?.[column]);
    const isCount = fields.length === 1 && /^\d+$/.test(fields[0]);
    if (isHeader || isCount || isComment(reader.text) || !fields.some((field) => /[!-\xff]/.test(field))) return;
    if (this.#scan) this.#scan.found++;
    const wrong = fields[axes.find((column) => !isNumber(fields[column] ?? "")) ?? 0];
    const cause = wrong ? `${quote(textOf(wrong))} is not a number` : "a point lacks one of its three coordinates";
    this.omissions.add("points", () => new FormatError(file, cause, reader.line));
  }
}
