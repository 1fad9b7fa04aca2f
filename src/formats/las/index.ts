// LAS, and its compressed forms LAZ and COPC.

import { availableParallelism } from "node:os";
import type { Vec3 } from "../../math/vec3.js";
import { BATCH_POINTS } from "../../mesh/cloud-pack.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { unitOfLength } from "../../scene/units.js";
import { Job } from "../../threads/job.js";
import { moved } from "../../threads/messages.js";
import { SURVEY_CLASSES } from "../cloud/classes.js";
import { findOrigin } from "../cloud/geographic.js";
import { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import type { PackedPoints } from "../cloud/unmeasured.js";
import { rangesOf, readExactly } from "../ranges.js";
import { FormatError, faultOfJob, type InputFile } from "../reader.js";
import { type LazChunk, readChunks } from "./chunks.js";
import type { packChunks } from "./decompress.js";
import { type LasHeader, readLasHeader } from "./header.js";
import { packRecords } from "./pack.js";
import { type Decoding, decodePoints, hasDeepColors } from "./points.js";
import { readRecords } from "./records.js";
import { unitsOf } from "./units.js";
import type { Units } from "./wkt.js";

const MOST_THREADS = 8;
/** Uncompressed points are worth a thread only in so many batches. */
const BATCHES_A_THREAD = 4;
/** How many points from all through a file are looked at to tell the depth of its colours, and where it lies. */
const PROBES = 64;
/** Only a file with a great many extra bytes to each point has so much in a batch. */
const MOST_SPAN_BYTES = 2 ** 25;

/** Chunks that lie one after another, and are read in one piece. Points that are not compressed are one chunk. */
type Span = readonly LazChunk[];

const plainPacking = new Job<typeof packChunks>("packRecords", { here: packRecords });
const compressedPacking = new Job<typeof packChunks>("packChunks");

export async function readLas(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const header = readLasHeader({ ...file, size: rangesOf(file).size });
  const { version, count, pointsStart, pointBytes, isCompressed } = header;
  const records = await readRecords(file, header);
  const chunks =
    isCompressed && count > 0 ? await readChunks(file, header, records.get("laszip encoded 22204")) : undefined;
  const format = `${records.has("copc 1") ? "COPC, " : ""}${isCompressed ? "LAZ" : "LAS"} ${version}`;

  // A chunk begins with one point that is not compressed.
  const places = chunks?.length ?? count;
  const startOf = (place: number): number => chunks?.[place].start ?? pointsStart + place * pointBytes;
  const probeCount = Math.min(places, PROBES);
  const probes = await Promise.all(
    Array.from({ length: probeCount }, (_, probe) =>
      readExactly(file, startOf(Math.floor((probe * places) / probeCount)), pointBytes),
    ),
  );
  const { unit, ...decoding } = chooseDecoding(header, unitsOf(records, header), Buffer.concat(probes));
  const cloud = new LoadingCloud(file, observer, { format, unit, origin: decoding.origin }, SURVEY_CLASSES);
  if (cloud.wantsSample && places > 0) {
    const sample = Buffer.concat(await readSample(file, observer, places, startOf, pointBytes));
    decoding.areColorsDeep ||= hasDeepColors(header, sample);
    await cloud.showSample(decodePoints(decoding, sample));
  }

  const spans = chunks ? joinChunks(header, chunks) : cutRecords(header);
  for await (const [points, fraction] of packSpans(file, observer, decoding, spans)) await cloud.add(points, fraction);
  const scene = cloud.finish();
  if (count > 0 && cloud.count === 0) throw new FormatError(file, "all of its points are marked as withheld");
  return scene;
}

/** Heights are given the unit of x and y or, where those are degrees, all three become metres. */
function chooseDecoding(header: LasHeader, { length, degrees, height }: Units, probes: Uint8Array) {
  const areColorsDeep = hasDeepColors(header, probes);
  const scaled = (across: number, up: number): LasHeader => {
    const times = ([x, y, z]: Vec3): Vec3 => [across * x, across * y, up * z];
    return { ...header, scale: times(header.scale), offset: times(header.offset) };
  };
  if (degrees) {
    const inDegrees = { header: scaled(degrees, height ?? 1), areColorsDeep };
    const origin =
      findOrigin(decodePoints(inDegrees, probes)) ??
      // A small LAZ file has one probe, which may be withheld or unmeasured.
      findOrigin({ count: 1, positions: Float64Array.from(header.farCorner, (value) => degrees * value) });
    if (origin) return { ...inDegrees, origin, unit: "m" };
  }
  // The two kinds of foot differ by less than any height is known to.
  const unit = unitOfLength(length);
  const up = length && height && (!unit || unit !== unitOfLength(height)) ? height / length : 1;
  return { header: scaled(1, up), areColorsDeep, origin: undefined, unit };
}

const pointsASpan = ({ pointBytes }: LasHeader): number =>
  Math.min(BATCH_POINTS, Math.floor(MOST_SPAN_BYTES / pointBytes));

function cutRecords(header: LasHeader): Span[] {
  const { count: total, pointsStart, pointBytes } = header;
  const spanCount = Math.ceil(total / pointsASpan(header));
  return Array.from({ length: spanCount }, (_, span) => {
    const [first, end] = [span, span + 1].map((border) => Math.floor((border * total) / spanCount));
    return [{ start: pointsStart + first * pointBytes, length: (end - first) * pointBytes, count: end - first }];
  });
}

function joinChunks(header: LasHeader, all: readonly LazChunk[]): Span[] {
  const spans: Span[] = [];
  for (let first = 0, end = 0; first < all.length; first = end) {
    let count = all[end++].count;
    while (end < all.length && count + all[end].count <= pointsASpan(header)) count += all[end++].count;
    spans.push(all.slice(first, end));
  }
  return spans;
}

/** In the file's order, and with the fraction that has been read. */
async function* packSpans(
  file: InputFile,
  observer: LoadObserver,
  shared: Decoding,
  spans: readonly Span[],
): AsyncGenerator<[points: PackedPoints, fraction: number]> {
  const { isCompressed } = shared.header;
  const wanted = isCompressed ? spans.length : Math.floor(spans.length / BATCHES_A_THREAD);
  const threads = Math.min(wanted, MOST_THREADS, availableParallelism());
  const pieces = spans.map((chunks) => async (): Promise<Parameters<typeof packChunks>> => {
    const [{ start }, last] = [chunks[0], chunks[chunks.length - 1]];
    const bytes = await readExactly(file, start, last.start + last.length - start);
    return [shared, moved(file.ranges ? bytes : new Uint8Array(bytes)), chunks];
  });
  const job = isCompressed ? compressedPacking : plainPacking;
  let done = 0;
  try {
    for await (const batches of job.runEach(pieces, threads, observer.progress)) {
      for (const [index, points] of batches.entries())
        yield [points, (done + (index + 1) / batches.length) / spans.length];
      done++;
    }
  } catch (error) {
    throw faultOfJob(
      file,
      error,
      `the points from byte ${spans[done][0].start.toLocaleString("en")} on cannot be decoded`,
    );
  }
}
