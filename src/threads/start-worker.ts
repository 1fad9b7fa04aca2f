import { createRequire } from "node:module";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { addressLimit, addressRoom, MEGABYTE } from "./address-space.js";

/** Room for the machine code that a thread compiles. V8 would reserve four times this or more. */
const CODE_MEGABYTES = 32;
/** What a thread reserves as it starts: that, a stack, a heap, and an arena for glibc's malloc. */
const THREAD_BYTES = 192 * MEGABYTE;
/** The fraction of a limited address space that threads leave for models. They only add speed, so they come second. */
const LEFT_FOR_MODELS = 0.25;

/** Threads that have yet to make their reservations. */
const starting = new Set<Worker>();

/** Runs `dist/NAME.js` on a thread of its own. Undefined if the process has no room for another. */
export function startWorker(name: string, options: WorkerOptions): Worker | undefined {
  const isLimited = addressLimit() < Infinity;
  // This must be known beforehand: V8 aborts the whole process when a new thread cannot have its memory.
  if (isLimited && addressRoom() - (starting.size + 1) * THREAD_BYTES < LEFT_FOR_MODELS * addressLimit()) {
    return undefined;
  }
  const script = createRequire(import.meta.url).resolve(`#dist/${name}.js`);
  const resourceLimits = { ...(isLimited && { codeRangeSizeMb: CODE_MEGABYTES }), ...options.resourceLimits };
  try {
    const worker = new Worker(script, { execArgv: [], ...options, resourceLimits });
    const settle = (): void => void starting.delete(worker);
    starting.add(worker);
    return worker.once("online", settle).once("exit", settle);
  } catch (error) {
    // The system refused the thread, as under `ulimit -u`.
    if ((error as NodeJS.ErrnoException).code === "ERR_WORKER_INIT_FAILED") return undefined;
    throw error;
  }
}
