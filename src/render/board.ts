// How the pool's threads divide up a batch of calls into the kernel, through a few integers that they all see.
import type { MessagePort } from "node:worker_threads";
import type { Kernel } from "../kernel/kernel.js";

export enum Board {
  /** Counts batches. Idle workers sleep on it. */
  batch,
  job,
  count,
  /** Jobs that no thread has taken yet, and jobs not yet finished. The main thread sleeps on the second. */
  untaken,
  unfinished,
  /** How many workers may help with this batch. */
  helpers,
  /** The size of the kernel's memory. */
  pages,
  started,
  size,
}

/** What a worker is started with. */
export interface WorkerSetup {
  readonly index: number;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly scratch: number;
  readonly board: Int32Array;
  /** For the message of any error. The main thread can read a port without returning to its event loop. */
  readonly failures: MessagePort;
}

/** Runs jobs until none is left. A batch cannot end while one of its jobs is taken, so what a taker reads is current. */
export function takeJobs(board: Int32Array, runJob: Kernel["runJob"], onError: (error: unknown) => void): void {
  for (let untaken = Atomics.load(board, Board.untaken); untaken > 0; untaken = Atomics.load(board, Board.untaken)) {
    if (Atomics.compareExchange(board, Board.untaken, untaken, untaken - 1) !== untaken) continue;
    try {
      runJob(board[Board.job], board[Board.count] - untaken);
    } catch (error) {
      onError(error);
    }
    if (Atomics.sub(board, Board.unfinished, 1) === 1) Atomics.notify(board, Board.unfinished);
  }
}

/** Waking a thread takes longer than the gap between most of a frame's batches, so a thread first watches for a moment. */
export function awaitChange(board: Int32Array, field: Board, value: number, timeout?: number): boolean {
  for (let looks = 0; looks < 4000; looks++) if (Atomics.load(board, field) !== value) return true;
  return Atomics.wait(board, field, value, timeout) !== "timed-out";
}
