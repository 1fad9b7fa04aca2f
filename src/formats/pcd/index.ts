// The Point Cloud Library's format, as text, binary or compressed.

import { spreadPlaces } from "../../list/spread.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps, stage } from "../../threads/steps.js";
import { NumberType, readNumberAt } from "../binary-number.js";
import { bufferOf } from "../byte.js";
import { SURVEY_CLASSES } from "../cloud/classes.js";
import { gatherRows, type RowAt } from "../cloud/gathering.js";
import { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import { checkLimit } from "../limits.js";
import { rangesOf, readExactly } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { RowReader } from "../xyz/rows.js";
import { readRows, spreadRows } from "../xyz/table-reader.js";
import { type PcdLayout, pcdLayoutOf, withColorRange } from "./fields.js";
import { bytesOf, type PcdField, type PcdHeader, readPcdHeader } from "./header.js";
import { LZF_MOST_RATIO, unpackLzf } from "./lzf.js";

/** Only points with long descriptors come to so much in a batch. */
const MOST_BATCH_BYTES = 2 ** 25;
/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.3;
/** How many points from all through a file are looked at to tell the range of its colours. */
const COLOR_PROBES = 256;

interface Reading {
  readonly file: InputFile;
  readonly observer: LoadObserver;
  readonly header: PcdHeader;
  readonly layout: PcdLayout;
  readonly cloud: LoadingCloud;
}

const ENCODINGS = {
  ascii: ["text", readText],
  binary: ["binary", readBinary],
  binary_compressed: ["compressed", readCompressed],
} as const;

export async function readPcd(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const header = readPcdHeader({ ...file, size: rangesOf(file).size });
  const [kind, read] = ENCODINGS[header.encoding];
  const gathering = read === readCompressed ? stage(observer, UNPACKING, 1) : observer;
  const cloud = new LoadingCloud(file, gathering, { format: `PCD (${kind})` }, SURVEY_CLASSES);
  if (header.count > 0) await read({ file, observer, header, layout: pcdLayoutOf(header), cloud });
  return cloud.finish();
}

async function readText({ file, observer, header, layout: stated, cloud }: Reading): Promise<void> {
  const { dataStart: start, count, columns } = header;
  const reader = new RowReader(" ", stated.rowLength);
  const layout = withColorRange(stated, stated.wideChannels.length > 0 ? await spreadRows(file, start, reader) : []);
  const axisBits = layout.axes.reduce((bits, column) => (column < 31 ? bits | (1 << column) : bits), 0);
  let found = 0;
  const accept = (): boolean => {
    if (reader.fieldCount === 0 || (!(reader.numberBits & 1) && reader.text.trimStart().startsWith("#"))) return false;
    if (reader.fieldCount < columns || (reader.numberBits & axisBits) !== axisBits) {
      throw new FormatError(file, `a point must be ${columns} numbers`, header.lines + reader.line);
    }
    found++;
    return true;
  };
  await readRows(file, observer, { start, reader, layout, accept }, cloud);
  const [wanted, had] = [count, found].map((amount) => amount.toLocaleString("en"));
  if (found < count) throw new FormatError(file, `cut short: the header states ${wanted} points, but there are ${had}`);
  if (found > count) observer.warn(`${file.name}: the header states ${wanted} points, but there are ${had}`);
}

async function readBinary({ file, observer, header, layout: stated, cloud }: Reading): Promise<void> {
  const { dataStart, pointBytes, count } = header;
  const startOf = (point: number): number => dataStart + point * pointBytes;
  const rowsOf = (bytes: Uint8Array): RowAt => storedRows(stated, bytes, ({ offset }) => [offset, pointBytes]);
  const rowsIn = async (first: number, end: number): Promise<RowAt> =>
    rowsOf(await readExactly(file, startOf(first), (end - first) * pointBytes));
  const layout = await probeColors(stated, count, rowsIn);
  if (cloud.wantsSample) {
    const sample = Buffer.concat(await readSample(file, observer, count, startOf, pointBytes));
    await cloud.showSample(gatherRows(layout, Math.floor(sample.length / pointBytes), rowsOf(sample)));
  }
  await cloud.addRows(layout, count, rowsIn, Math.min(BATCH_POINTS, Math.floor(MOST_BATCH_BYTES / pointBytes)));
}

/** Once unpacked, it has all the values of one field, and then all those of the next. */
async function readCompressed({ file, observer, header, layout: stated, cloud }: Reading): Promise<void> {
  const { dataStart, count, fields } = header;
  const sizes = bufferOf(await readExactly(file, dataStart, 8));
  const [packedBytes, unpackedBytes] = [sizes.readUInt32LE(0), sizes.readUInt32LE(4)];
  if (dataStart + 8 + packedBytes > rangesOf(file).size)
    throw new FormatError(file, "the compressed points are cut short");
  // The library's own writer leaves padding out.
  const stored = unpackedBytes === count * header.pointBytes ? fields : fields.filter(({ name }) => name !== "_");
  const bytesBefore = (end: number): number =>
    count * stored.slice(0, end).reduce((sum, field) => sum + bytesOf(field), 0);
  const damaged = new FormatError(
    file,
    `the compressed data is not the ${count.toLocaleString("en")} points that the header states`,
  );
  if (unpackedBytes !== bytesBefore(stored.length) || unpackedBytes > LZF_MOST_RATIO * packedBytes) throw damaged;
  checkLimit(file, "bytes", Math.max(packedBytes, unpackedBytes));
  const bytes = new Uint8Array(unpackedBytes);
  const steps = unpackLzf(await readExactly(file, dataStart + 8, packedBytes), bytes);
  if (!(await runSteps(steps, (fraction) => observer.progress(UNPACKING * fraction)))) throw damaged;
  const rowsIn = async (first: number): Promise<RowAt> =>
    storedRows(stated, bytes, (field) => [bytesBefore(stored.indexOf(field)) + first * bytesOf(field), bytesOf(field)]);
  await cloud.addRows(await probeColors(stated, count, rowsIn), count, rowsIn);
}

async function probeColors(
  layout: PcdLayout,
  count: number,
  rowsIn: (first: number, end: number) => Promise<RowAt>,
): Promise<PcdLayout> {
  const places = layout.wideChannels.length > 0 ? spreadPlaces(count, COLOR_PROBES) : [];
  return withColorRange(layout, await Promise.all(places.map(async (point) => (await rowsIn(point, point + 1))(0))));
}

function storedRows(
  layout: PcdLayout,
  bytes: Uint8Array,
  placeOf: (field: PcdField) => readonly [start: number, stride: number],
): RowAt {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const sources = layout.used.map((field) => {
    const [start, stride] = placeOf(field);
    // As a float, a packed colour may be a NaN, which would lose its bits.
    return { start, stride, column: field.column, type: field === layout.packed ? NumberType.uint32 : field.type };
  });
  const row = new Float64Array(layout.rowLength);
  return (point) => {
    for (const { start, stride, column, type } of sources)
      row[column] = readNumberAt(view, start + point * stride, type, true);
    return row;
  };
}
