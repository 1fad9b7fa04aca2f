// Reads a file a piece at a time. The pieces are the same for any number of threads, and so is the result.
import { availableParallelism } from "node:os";
import { Job } from "../../threads/job.js";
import type { Progress } from "../../threads/steps.js";
import { findLineRuns, findRunsToKeep } from "./runs.js";
import type { Statements } from "./statements.js";

/** A few milliseconds of work. */
const PIECE_BYTES = 2 ** 20;
/** This thread only joins what the others find, so one of them is no help, and it could not keep up with more than four. */
const THREADS = { least: 2, most: 4 };

const FIND_RUNS = new Job("findRunsToKeep", { here: findRunsToKeep });

/** None unless the text is in shared memory, since handing over a copy takes as long as reading it. */
function threadsFor({ buffer }: Uint8Array): number {
  const threads = Math.min(THREADS.most, availableParallelism() - 1);
  return buffer instanceof SharedArrayBuffer && threads >= THREADS.least ? threads : 0;
}

export async function readInPieces(statements: Statements, progress: Progress, threads?: number): Promise<void> {
  const { bytes } = statements.geometry.scanner;
  const starts = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, piece) => piece * PIECE_BYTES);
  const textAt = (start: number): Uint8Array => bytes.subarray(start, start + PIECE_BYTES);
  threads ??= threadsFor(bytes);
  if (threads === 0) {
    for (const start of starts) {
      await progress(start / bytes.length);
      statements.readPiece(start, textAt(start).length, findLineRuns(textAt(start)));
    }
    return;
  }
  const pieces = starts.map((start) => async (): Promise<[Uint8Array]> => [textAt(start)]);
  let start = 0;
  for await (const runs of FIND_RUNS.runEach(pieces, threads, progress)) {
    statements.readPiece(start, textAt(start).length, runs);
    start += PIECE_BYTES;
  }
}
