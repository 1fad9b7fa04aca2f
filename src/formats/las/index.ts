// LAS, and its compressed forms LAZ and COPC.
import { availableParallelism } from "node:os";
import { BATCH_POINTS, type Batch } from "../../mesh/cloud-pack.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { whyNoThread } from "../../threads/start-worker.js";
import { SURVEY_CLASSES } from "../cloud/classes.js";
import { LoadingCloud } from "../cloud/loading.js";
import { readSample } from "../cloud/sample.js";
import { rangesOf, readExactly } from "../ranges.js";
import { FormatError, type InputFile } from "../reader.js";
import { TaskThreads } from "../task-threads.js";
import { whileWaiting } from "../waiting.js";
import { type Chunk, readChunks } from "./chunks.js";
import { type LasHeader, readLasHeader } from "./header.js";
import { decodePoints, hasDeepColors } from "./points.js";
import { readRecords, unitOf } from "./records.js";
import { type LasTask, packRecords } from "./task.js";

const MOST_THREADS = 8;
/** Uncompressed points are worth a thread only in so many batches. */
const BATCHES_A_THREAD = 4;
/** How many points from all through a file are looked at to tell the depth of its colours. */
const COLOR_PROBES = 64;
/** Only a file with a great many extra bytes to each point has so much in a batch. */
const MOST_SPAN_BYTES = 2 ** 25;

/** A run of the file that is one task. */
interface Span extends Chunk {
  readonly chunks?: readonly Chunk[];
}

export async function readLas(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const header = readLasHeader({ ...file, size: rangesOf(file).size });
  const { version, count, pointsStart, pointBytes, isCompressed } = header;
  const records = await readRecords(file, header);
  const chunks =
    isCompressed && count > 0 ? await readChunks(file, header, records.get("laszip encoded 22204")) : undefined;
  const format = `${records.has("copc 1") ? "COPC, " : ""}${isCompressed ? "LAZ" : "LAS"} ${version}`;
  const cloud = new LoadingCloud(file, observer, { format, unit: unitOf(records) }, SURVEY_CLASSES);

  // A chunk begins with one point that is not compressed.
  const places = chunks?.length ?? count;
  const startOf = (place: number): number => chunks?.[place].start ?? pointsStart + place * pointBytes;
  const probes = Array.from(
    { length: Math.min(places, COLOR_PROBES) },
    (_, probe) => probe / Math.min(places, COLOR_PROBES),
  );
  const sample = Buffer.concat(
    cloud.wantsSample && places * pointBytes > 0
      ? await readSample(file, observer, places, startOf, pointBytes)
      : await Promise.all(probes.map((at) => readExactly(file, startOf(Math.floor(at * places)), pointBytes))),
  );
  const areColorsDeep = hasDeepColors(header, sample);
  if (cloud.wantsSample) await cloud.showSample(decodePoints(header, sample, areColorsDeep));

  const spans = chunks ? joinChunks(header, chunks) : cutRecords(header);
  for await (const batch of packSpans(file, observer, { header, areColorsDeep }, spans)) {
    const added = batch.blocks.reduce((sum, block) => sum + block.count, cloud.count);
    await cloud.add(batch, added / count);
  }
  return cloud.finish();
}

const pointsASpan = ({ pointBytes }: LasHeader): number =>
  Math.min(BATCH_POINTS, Math.floor(MOST_SPAN_BYTES / pointBytes));

function cutRecords(header: LasHeader): Span[] {
  const { count: total, pointsStart, pointBytes } = header;
  const spanCount = Math.ceil(total / pointsASpan(header));
  return Array.from({ length: spanCount }, (_, span) => {
    const [first, end] = [span, span + 1].map((border) => Math.floor((border * total) / spanCount));
    return { start: pointsStart + first * pointBytes, length: (end - first) * pointBytes, count: end - first };
  });
}

function joinChunks(header: LasHeader, all: readonly Chunk[]): Span[] {
  const spans: Span[] = [];
  for (let first = 0, end = 0; first < all.length; first = end) {
    let count = all[end++].count;
    while (end < all.length && count + all[end].count <= pointsASpan(header)) count += all[end++].count;
    const { start } = all[first];
    spans.push({
      start,
      length: all[end - 1].start + all[end - 1].length - start,
      count,
      chunks: all.slice(first, end),
    });
  }
  return spans;
}

/** In the file's order, with each thread kept busy and no more than that in memory. */
async function* packSpans(
  file: InputFile,
  observer: LoadObserver,
  shared: Pick<LasTask, "header" | "areColorsDeep">,
  spans: readonly Span[],
): AsyncGenerator<Batch> {
  const { isCompressed } = shared.header;
  const wanted = isCompressed ? spans.length : Math.floor(spans.length / BATCHES_A_THREAD);
  const threads = new TaskThreads<LasTask, Batch[]>(
    "las-worker",
    Math.min(wanted, MOST_THREADS, availableParallelism()),
  );
  const pack = async ({ start, length, chunks }: Span): Promise<Batch[]> => {
    const bytes = await readExactly(file, start, length);
    if (threads.count === 0 && !chunks) return packRecords({ ...shared, bytes }, bytes);
    if (threads.count === 0) throw new FormatError(file, `reading it ${whyNoThread()}`);
    const batches = await threads.run({ ...shared, chunks, bytes: file.ranges ? bytes : new Uint8Array(bytes) });
    if (!batches)
      throw new FormatError(file, `the points from byte ${start.toLocaleString("en")} on cannot be decoded`);
    return batches;
  };
  const underWay: Promise<Batch[]>[] = [];
  try {
    for (let done = 0, begun = 0; done < spans.length; done++) {
      while (begun < Math.min(spans.length, done + Math.max(1, 2 * threads.count))) {
        const batches = pack(spans[begun++]);
        // Its failure is reported in its turn, if that comes.
        batches.catch(() => {});
        underWay.push(batches);
      }
      yield* await whileWaiting(
        underWay.shift() as Promise<Batch[]>,
        () => observer.progress(done / spans.length),
        Infinity,
      );
    }
  } finally {
    threads.stop();
  }
}
