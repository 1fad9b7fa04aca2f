import { createRequire } from "node:module";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { addressLimit, addressRoom, MEGABYTE } from "./address-space.js";
import { descriptorRoom, tooManyFiles } from "./descriptors.js";

/** Room for the machine code that a thread compiles. V8 would reserve four times this or more. */
const CODE_MEGABYTES = 32;
/** What a thread reserves as it starts: that, a stack and a heap. Measured: 48 MB up to Node 24, and 330 in 26. */
const THREAD_BYTES = (Number.parseInt(process.versions.node, 10) > 24 ? 352 : 64) * MEGABYTE;
/** Room for the heaps to grow, and for the arena that glibc's malloc may give the thread. */
const MARGIN_BYTES = 192 * MEGABYTE;
/** Most threads load a WebAssembly module, whose memory would take the margin too if nothing else were free. */
const ROOM_FOR_A_DECODER = { fractionLeft: 0.15 };
/** For threads that stay and only add speed. They leave room for models, and for the threads that read those. */
export const SPARE_ROOM_ONLY = { fractionLeft: 0.35 };

/** File descriptors: a thread keeps up to five, and loads several files at once. */
const THREAD_DESCRIPTORS = 16;

/** Threads that have yet to make their reservations. */
const starting = new Set<Worker>();

const lacksDescriptors = (): boolean => descriptorRoom() < (starting.size + 1) * THREAD_DESCRIPTORS;

/** For a message about work that cannot be done without a thread, after `startWorker` has refused one. */
export const whyNoThread = (): string =>
  `needs another thread, and the process has ${lacksDescriptors() ? tooManyFiles() : "no room for one"}`;

/**
 * Runs `dist/NAME.js` on a thread of its own. Undefined if the process has no room for another.
 * `fractionLeft` is how much of a limited address space must stay free.
 */
export function startWorker(
  name: string,
  options: WorkerOptions,
  { fractionLeft } = ROOM_FOR_A_DECODER,
): Worker | undefined {
  const isLimited = addressLimit() < Infinity;
  // This must be known beforehand: V8 aborts the whole process when a new thread cannot have its memory.
  const needed = (starting.size + 1) * THREAD_BYTES + MARGIN_BYTES;
  if (isLimited && addressRoom() - needed < fractionLeft * addressLimit()) return undefined;
  if (lacksDescriptors()) return undefined;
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
