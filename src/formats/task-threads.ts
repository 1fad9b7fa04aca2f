// Threads that each take one piece of a file after another.
import { parentPort, type Worker } from "node:worker_threads";
import { startWorker } from "../threads/start-worker.js";
import { buffersIn } from "./on-worker.js";
import type { InputFile } from "./reader.js";

type Answer<Result> = { result: Result } | { failure: true };

interface Thread<Result> {
  readonly worker: Worker;
  /** A thread answers in the order that it was asked. */
  readonly waiting: ((answer: Answer<Result>) => void)[];
  hasEnded: boolean;
}

export class TaskThreads<Task extends Pick<InputFile, "bytes">, Result> {
  readonly #threads: Thread<Result>[] = [];

  /** Starts as many of `dist/WORKER.js`, which calls `serveTasks`, as are wanted and have room. */
  constructor(workerName: string, wanted: number) {
    while (this.#threads.length < wanted) {
      // Libraries print as they please, which would land in the middle of the picture.
      const worker = startWorker(workerName, { stdout: true, stderr: true });
      if (!worker) break;
      const thread: Thread<Result> = { worker, waiting: [], hasEnded: false };
      const end = (): void => {
        thread.hasEnded = true;
        for (const answer of thread.waiting.splice(0)) answer({ failure: true });
      };
      worker
        .on("message", (answer) => thread.waiting.shift()?.(answer))
        .on("error", end)
        .on("exit", end);
      this.#threads.push(thread);
    }
  }

  get count(): number {
    return this.#threads.length;
  }

  /** Undefined if the task fails. Its bytes are moved to the thread, so they must be a buffer of their own. */
  run(task: Task): Promise<Result | undefined> {
    const { worker, waiting, hasEnded } = this.#threads.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
    return new Promise((resolve) => {
      if (hasEnded) return resolve(undefined);
      waiting.push((answer) => resolve("result" in answer ? answer.result : undefined));
      worker.postMessage(task, [task.bytes.buffer as ArrayBuffer]);
    });
  }

  stop(): void {
    for (const { worker } of this.#threads) void worker.terminate();
  }
}

/** The threads' side. The typed arrays in a result are moved to the main thread, not copied. */
export function serveTasks<Task, Result>(run: (task: Task) => Promise<Result>): void {
  let last = Promise.resolve();
  parentPort?.on("message", (task: Task) => {
    last = last.then(async () => {
      try {
        const result = await run(task);
        parentPort?.postMessage({ result }, [...buffersIn(result, new Set())]);
      } catch {
        parentPort?.postMessage({ failure: true });
      }
    });
  });
}
