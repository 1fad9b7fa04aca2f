import { MessageChannel, type MessagePort, receiveMessageOnPort, type Worker } from "node:worker_threads";
import { type Kernel, kernelModule } from "../kernel/kernel.js";
import { type KernelJob, SCRATCH_BYTES } from "../kernel/layout.js";
import { PAGE_BYTES } from "../kernel/memory.js";
import { SPARE_ROOM_ONLY, startWorker } from "../threads/start-worker.js";
import { awaitChange, Board, takeJobs, type WorkerSetup } from "./board.js";
import type { Heap } from "./heap.js";

/** Waits of a second each with no job finished, after which a worker is given up on. Time spent suspended is one wait. */
const PATIENCE = 120;
const START_TIMEOUT_MS = 5000;

/** Worker threads over the kernel's memory. The main thread works too, so a frame need not wait for one that is still starting. */
export class WorkerPool {
  readonly #heap: Heap;
  readonly #kernel: Kernel;
  readonly #board = new Int32Array(new SharedArrayBuffer(4 * Board.size));
  readonly #workers: { worker: Worker; failures: MessagePort }[] = [];
  #failure: unknown;
  /** False once the process has had no room for a worker. */
  #mayGrow = true;

  constructor(heap: Heap, kernel: Kernel) {
    this.#heap = heap;
    this.#kernel = kernel;
  }

  /** Starts workers until there are enough for so many threads, the main one included, or until no more fit. */
  grow(threads: number): void {
    while (this.#mayGrow && this.#workers.length < threads - 1) this.#mayGrow = this.#startWorker();
  }

  awaitStart(): void {
    for (let started = 0; started < this.#workers.length; started = Atomics.load(this.#board, Board.started)) {
      if (!awaitChange(this.#board, Board.started, started, START_TIMEOUT_MS))
        throw new Error("a render thread did not start");
    }
  }

  /** Runs a job for each index below `count`, and returns when all are done. */
  run(job: KernelJob, count: number, threads: number): void {
    if (threads === 1 || this.#workers.length === 0) {
      for (let index = 0; index < count; index++) this.#kernel.runJob(job, index);
      return;
    }
    const board = this.#board;
    board[Board.job] = job;
    board[Board.count] = board[Board.unfinished] = count;
    board[Board.helpers] = threads - 1;
    board[Board.pages] = this.#heap.bytes.length / PAGE_BYTES;
    Atomics.store(board, Board.untaken, count);
    Atomics.add(board, Board.batch, 1);
    Atomics.notify(board, Board.batch);
    takeJobs(board, this.#kernel.runJob, (error) => this.#fail(error));
    this.#awaitWorkers();
    this.#reportFailure();
  }

  dispose(): void {
    for (const { worker, failures } of this.#workers.splice(0)) {
      worker.removeAllListeners("exit").terminate();
      failures.close();
    }
  }

  #awaitWorkers(): void {
    const board = this.#board;
    let waits = 0;
    for (let left = Atomics.load(board, Board.unfinished); left > 0; left = Atomics.load(board, Board.unfinished)) {
      if (awaitChange(board, Board.unfinished, left, 1000) || left !== board[Board.unfinished]) waits = 0;
      else if (++waits === PATIENCE) throw new Error("a render thread stopped answering");
    }
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
  }

  #reportFailure(): void {
    for (const { failures } of this.#workers) {
      for (let sent = receiveMessageOnPort(failures); sent; sent = receiveMessageOnPort(failures))
        this.#fail(sent.message);
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure !== undefined) throw new Error(`a render thread failed: ${failure}`);
  }

  #startWorker(): boolean {
    const { port1, port2 } = new MessageChannel();
    const workerData: WorkerSetup = {
      index: this.#workers.length,
      module: kernelModule(),
      memory: this.#heap.memory,
      scratch: this.#heap.allocate(SCRATCH_BYTES),
      board: this.#board,
      failures: port2,
    };
    const worker = startWorker("render-worker", { workerData, transferList: [port2] }, SPARE_ROOM_ONLY);
    if (!worker) {
      this.#heap.free(workerData.scratch);
      port1.close();
      return false;
    }
    worker.on("error", (error) => this.#fail(error)).on("exit", () => this.#fail("it ended"));
    worker.unref();
    this.#workers.push({ worker, failures: port1 });
    return true;
  }
}
