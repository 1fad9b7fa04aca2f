// The Point Cloud Library's format, as text, binary or compressed.

import { spreadPlaces } from "../../list/spread.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps } from "../../threads/steps.js";
import { NumberType, readNumberAt } from "../binary-number.js";
import { bufferOf } from "../byte.js";
import { SURVEY_CLASSES } from "../cloud/classes.js";
import { GatheredPoints } from "../cloud/gathering.js";
import { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import { packPoints } from "../cloud/unmeasured.js";
import { checkLimit } from "../limits.js";
import { rangesOf, readExactly } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { RowReader } from "../xyz/rows.js";
import { pointsOfRows, readRows, sampleRows, spreadRows } from "../xyz/table-reader.js";
import { type PcdLayout, pcdLayoutOf, unpackColor, withColorRange } from "./fields.js";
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
  const cloud = new LoadingCloud(file, observer, { format: `PCD (${kind})` }, SURVEY_CLASSES);
  if (header.count > 0) await read({ file, observer, header, layout: pcdLayoutOf(header), cloud });
  return cloud.finish();
}

async function readText({ file, observer, header, layout: stated, cloud }: Reading): Promise<void> {
  const { dataStart: start, count, columns } = header;
  const reader = new RowReader(" ", stated.rowLength);
  const probes = stated.wideChannels.length > 0 ? await spreadRows(file, start, reader) : [];
  const layout = withColorRange(
    stated,
    probes.flatMap((row) => stated.wideChannels.map(({ column }) => row[column])),
  );
  if (cloud.wantsSample) {
    const rows = await sampleRows(file, observer, start, reader);
    for (const row of rows) unpackColor(row, layout);
    await cloud.showSample(pointsOfRows(layout, rows));
  }
  const axisBits = layout.axes.reduce((bits, column) => (column < 31 ? bits | (1 << column) : bits), 0);
  let found = 0;
  const accept = (): boolean => {
    if (reader.fieldCount === 0 || (!(reader.numberBits & 1) && reader.text.trimStart().startsWith("#"))) return false;
    if (reader.fieldCount < columns || (reader.numberBits & axisBits) !== axisBits) {
      throw new FormatError(file, `a point must be ${columns} numbers`, header.lines + reader.line);
    }
    unpackColor(reader.row, layout);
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
  const layout = await probeColors(stated, count, (point, field) =>
    readExactly(file, startOf(point) + field.offset, bytesOf(field)),
  );
  const decode = (bytes: Uint8Array): GatheredPoints =>
    gather(layout, bytes, Math.floor(bytes.length / pointBytes), ({ offset }) => [offset, pointBytes]);
  if (cloud.wantsSample) {
    await cloud.showSample(decode(Buffer.concat(await readSample(file, observer, count, startOf, pointBytes))));
  }
  const batchPoints = Math.min(BATCH_POINTS, Math.floor(MOST_BATCH_BYTES / pointBytes));
  for (let first = 0; first < count; first += batchPoints) {
    const end = Math.min(count, first + batchPoints);
    const points = decode(await readExactly(file, startOf(first), (end - first) * pointBytes));
    await observer.progress(first / count);
    await cloud.add(packPoints(points), end / count);
  }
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
  const startOf = (point: number, field: PcdField): number =>
    bytesBefore(stored.indexOf(field)) + point * bytesOf(field);
  const layout = await probeColors(stated, count, async (point, field) => bytes.subarray(startOf(point, field)));
  for (let first = 0; first < count; first += BATCH_POINTS) {
    const end = Math.min(count, first + BATCH_POINTS);
    const placeOf = (field: PcdField) => [startOf(first, field), bytesOf(field)] as const;
    await cloud.add(
      packPoints(gather(layout, bytes, end - first, placeOf)),
      UNPACKING + ((1 - UNPACKING) * end) / count,
    );
  }
}

/** `read` gives the bytes from the start of one point's field. */
async function probeColors(
  layout: PcdLayout,
  count: number,
  read: (point: number, field: PcdField) => Promise<Uint8Array>,
): Promise<PcdLayout> {
  const levels = layout.wideChannels.flatMap((field) =>
    spreadPlaces(count, COLOR_PROBES).map(async (point) => {
      const bytes = await read(point, field);
      return readNumberAt(new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0, field.type, true);
    }),
  );
  return withColorRange(layout, await Promise.all(levels));
}

function gather(
  layout: PcdLayout,
  bytes: Uint8Array,
  count: number,
  placeOf: (field: PcdField) => readonly [start: number, stride: number],
): GatheredPoints {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const sources = layout.used.map((field) => {
    const [start, stride] = placeOf(field);
    // As a float, a packed colour may be a NaN, which would lose its bits.
    return { start, stride, column: field.column, type: field === layout.packed ? NumberType.uint32 : field.type };
  });
  const [points, row] = [new GatheredPoints(layout, count), new Float64Array(layout.rowLength)];
  for (let point = 0; point < count; point++) {
    for (const { start, stride, column, type } of sources)
      row[column] = readNumberAt(view, start + point * stride, type, true);
    unpackColor(row, layout);
    points.add(row);
  }
  return points;
}
