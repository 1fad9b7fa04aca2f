// Turns the rows of a text file into a cloud, for XYZ, PTS, CSV and text PCD alike.
import { BATCH_POINTS, packBatch } from "../../mesh/cloud-pack.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte } from "../byte.js";
import { GatheredPoints, type RowLayout } from "../cloud/gathering.js";
import type { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import { rangesOf } from "../ranges.js";
import type { InputFile } from "../reader.js";
import { piecesOf, type RowReader } from "./rows.js";

/** "0 0 0" and a line's end. */
const SHORTEST_ROW_BYTES = 6;
/** For each column, enough to hold the end of one line and the whole of the next. */
const SAMPLED_BYTES_A_COLUMN = 56;

/** Rows from all through a file. */
export async function sampleRows(file: InputFile, observer: LoadObserver, start: number, reader: RowReader) {
  const length = SAMPLED_BYTES_A_COLUMN * reader.row.length;
  const places = Math.floor((rangesOf(file).size - start) / length);
  const rows: Float64Array[] = [];
  const isLineEnd = (byte: number): boolean => byte === Byte.lineFeed || byte === Byte.carriageReturn;
  for (const piece of await readSample(file, observer, places, (place) => start + place * length, length)) {
    reader.begin(piece.subarray(piece.findIndex(isLineEnd), piece.findLastIndex(isLineEnd) + 1));
    while (reader.next() && reader.fieldCount === 0);
    if (reader.fieldCount >= 3) rows.push(reader.row.slice());
  }
  reader.line = 0;
  return rows;
}

export function pointsOf(layout: RowLayout, rows: readonly Float64Array[]): GatheredPoints {
  const points = new GatheredPoints(layout, rows.length);
  for (const row of rows) points.add(row);
  return points;
}

export interface TextTable {
  readonly start: number;
  readonly reader: RowReader;
  readonly layout: RowLayout;
  /** Whether the reader's last row is a point. It may change the row first. */
  accept(): boolean;
}

export async function readRows(
  file: InputFile,
  observer: LoadObserver,
  table: TextTable,
  cloud: LoadingCloud,
): Promise<void> {
  const { start, reader, layout, accept } = table;
  const { size } = rangesOf(file);
  const points = new GatheredPoints(layout, Math.min(BATCH_POINTS, Math.ceil(size / SHORTEST_ROW_BYTES)));
  const fill = (): boolean => {
    while (points.count < points.capacity && reader.next()) if (accept()) points.add(reader.row);
    return points.count === points.capacity;
  };
  for await (const [bytes, end] of piecesOf(file, start)) {
    reader.begin(bytes);
    while (fill()) {
      await observer.progress(end / size);
      await cloud.add(packBatch(points), end / size);
      points.count = 0;
    }
    await observer.progress(end / size);
  }
  if (points.count > 0) await cloud.add(packBatch(points), 1);
}
