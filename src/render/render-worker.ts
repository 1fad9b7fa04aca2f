// A render thread: it sleeps until there is a batch, and helps with it.
import { workerData } from "node:worker_threads";
import { startKernel } from "../kernel/kernel.js";
import type { KernelJob } from "../kernel/layout.js";
import { awaitChange, Board, takeJobs, type WorkerSetup } from "./board.js";

const { index, module, memory, scratch, board, failures } = workerData as WorkerSetup;
const kernel = startKernel(module, memory, scratch);
let pages = 0;

function runJob(job: KernelJob, part: number): void {
  // A thread learns that another has grown the memory only in its own time. Growing by nothing tells it now.
  if (pages !== board[Board.pages]) pages = memory.grow(0);
  kernel.runJob(job, part);
}

Atomics.add(board, Board.started, 1);
Atomics.notify(board, Board.started);
for (;;) {
  const batch = Atomics.load(board, Board.batch);
  if (index < board[Board.helpers]) takeJobs(board, runJob, (error) => failures.postMessage(String(error)));
  awaitChange(board, Board.batch, batch);
}
