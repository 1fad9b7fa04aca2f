// Turns the rows of a text file into a cloud, for XYZ, PTS, CSV and text PCD alike.

import type { Points } from "../../mesh/cloud-block.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import type { LoadObserver } from "../../scene/source.js";
import { GatheredPoints, gatherRows, type RowLayout } from "../cloud/gathering.js";
import type { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import { packPoints } from "../cloud/unmeasured.js";
import { rangesOf } from "../ranges.js";
import type { InputFile } from "../reader.js";
import { isLineEnd, piecesOf, type RowReader } from "./rows.js";

/** "0 0 0" and a line's end. */
const SHORTEST_ROW_BYTES = 6;
/** For each column, enough to hold the end of one line and the whole of the next. */
const SAMPLED_BYTES_A_COLUMN = 56;

const SPREAD = { places: 64, bytes: 1024 };

/** A few rows from all through a file, since a scan may well begin with a patch of black or of one class. */
export async function spreadRows(file: InputFile, start: number, reader: RowReader): Promise<Float64Array[]> {
  const { size, read } = rangesOf(file);
  const places = Math.min(SPREAD.places, Math.ceil((size - start) / SPREAD.bytes));
  const rows: Float64Array[] = [];
  for (let place = 0; place < places; place++) {
    const from = start + Math.floor((place * (size - start)) / places);
    reader.begin(await read(from, SPREAD.bytes));
    const found: Float64Array[] = [];
    while (reader.next()) found.push(reader.row.slice());
    // A piece may begin and end within a line.
    rows.push(...found.slice(place > 0 ? 1 : 0, from + SPREAD.bytes < size ? -1 : undefined));
  }
  reader.line = 0;
  return rows;
}

/** As many rows from all through a file as can be read in a moment. */
async function sampleRows(file: InputFile, observer: LoadObserver, start: number, reader: RowReader) {
  const length = SAMPLED_BYTES_A_COLUMN * reader.row.length;
  const places = Math.floor((rangesOf(file).size - start) / length);
  const rows: Float64Array[] = [];

  for (const piece of await readSample(file, observer, places, (place) => start + place * length, length)) {
    reader.begin(piece.subarray(piece.findIndex(isLineEnd), piece.findLastIndex(isLineEnd) + 1));
    while (reader.next() && reader.fieldCount === 0);
    if (reader.fieldCount >= 3) rows.push(reader.row.slice());
  }
  reader.line = 0;
  return rows;
}

export const pointsOfRows = (layout: RowLayout, rows: readonly Float64Array[]): Points =>
  gatherRows(layout, rows.length, (index) => rows[index]);

export interface TextTable {
  readonly start: number;
  readonly reader: RowReader;
  readonly layout: RowLayout;
  /** Whether the reader's last row is a point. */
  accept(): boolean;
  /** Takes points from the coordinates of the file to those of the scene. */
  place?(points: Points): Points;
}

export async function readRows(
  file: InputFile,
  observer: LoadObserver,
  table: TextTable,
  cloud: LoadingCloud,
): Promise<void> {
  const { start, reader, layout, accept, place = (points) => points } = table;
  if (cloud.wantsSample)
    await cloud.showSample(place(pointsOfRows(layout, await sampleRows(file, observer, start, reader))));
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
      await cloud.add(packPoints(place(points)), end / size);
      points.count = 0;
    }
    await observer.progress(end / size);
  }
  if (points.count > 0) await cloud.add(packPoints(place(points)), 1);
}
