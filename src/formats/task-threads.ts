// Threads that each take one piece of a file after another.
import { parentPort, type Worker } from "node:worker_threads";
import { isOutOfMemory } from "../threads/address-space.js";
import { isOutOfDescriptors } from "../threads/descriptors.js";
import { startWorker } from "../threads/start-worker.js";
import { buffersIn } from "./on-worker.js";
import type { InputFile } from "./reader.js";

type Answer<Result> = { result: Result } | { failure: unknown };

interface Thread<Result> {
  readonly worker: Worker;
  /** A thread answers in the order that it was asked. */
  readonly waiting: ((answer: Answer<Result>) => void)[];
  /** Its answer to all tasks, once it has ended. */
  ending?: Answer<Result>;
}

export class TaskThreads<Task extends Pick<InputFile, "bytes">, Result> {
  readonly #threads: Thread<Result>[] = [];

  /** Starts as many of `dist/WORKER.js`, which calls `serveTasks`, as are wanted and have room. */
  constructor(workerName: string, wanted: number) {
    while (this.#threads.length < wanted) {
      // Libraries print as they please, which would land in the middle of the picture.
      const worker = startWorker(workerName, { stdout: true, stderr: true });
      if (!worker) break;
      const thread: Thread<Result> = { worker, waiting: [] };
      const end = (failure: unknown): void => {
        thread.ending ??= { failure };
        for (const answer of thread.waiting.splice(0)) answer(thread.ending);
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

  /** Undefined if the task itself fails. Its bytes are moved to the thread, so they must be a buffer of their own. */
  run(task: Task): Promise<Result | undefined> {
    const { worker, waiting, ending } = this.#threads.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
    return new Promise((resolve, reject) => {
      const settle = (answer: Answer<Result>): void => {
        if ("result" in answer) resolve(answer.result);
        else if (isOutOfDescriptors(answer.failure) || isOutOfMemory(answer.failure)) reject(answer.failure);
        else resolve(undefined);
      };
      if (ending) return settle(ending);
      waiting.push(settle);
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
      } catch (error) {
        parentPort?.postMessage({ failure: new Error(String(Object(error).message)) });
      }
    });
  });
}
