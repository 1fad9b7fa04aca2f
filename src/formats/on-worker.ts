// Runs a reader that would block, or whose library cannot be trusted with the main thread, on a thread of its own.
import { parentPort, type TransferListItem, workerData } from "node:worker_threads";
import type { LoadObserver } from "../scene/source.js";
import { isOutOfMemory, outOfMemory } from "../threads/address-space.js";
import { isOutOfDescriptors, tooManyFiles } from "../threads/descriptors.js";
import { startWorker, whyNoThread } from "../threads/start-worker.js";
import { FormatError, type InputFile } from "./reader.js";
import { whileWaiting } from "./waiting.js";

/** The work that is done on the thread. The typed arrays in its result are moved to the main thread, not copied. */
export type WorkerReader<Result> = (
  file: Pick<InputFile, "name" | "bytes">,
  observer: Pick<LoadObserver, "warn" | "progress">,
) => Promise<Result>;

type Message<Result> = { warning: string } | { progress: number } | { fault: string } | { result: Result };

/**
 * Gives a file to `dist/WORKER.js`, which calls `serveReader`. The thread is stopped as soon as the observer throws.
 * For a library that reports no progress, give `expectedSeconds`, and progress is estimated from the time.
 */
export async function readOnWorker<Result>(
  workerName: string,
  file: Pick<InputFile, "name" | "bytes">,
  observer: LoadObserver,
  expectedSeconds = Infinity,
): Promise<Result> {
  const bytes = new Uint8Array(file.bytes);
  // Libraries print as they please, which would land in the middle of the picture.
  const options = { workerData: { name: file.name, bytes }, transferList: [bytes.buffer], stdout: true, stderr: true };
  const worker = startWorker(workerName, options);
  if (!worker) throw new FormatError(file, `reading it ${whyNoThread()}`);
  let reported = 0;
  const outcome = new Promise<Result>((resolve, reject) => {
    worker.on("message", (message: Message<Result>) => {
      if ("warning" in message) observer.warn(message.warning);
      else if ("progress" in message) reported = message.progress;
      else if ("result" in message) resolve(message.result);
      else reject(Object.assign(new FormatError(file, ""), { message: message.fault }));
    });
    worker.on("error", (error) => reject(crashOf(file, error)));
    worker.on("exit", () => reject(crashOf(file, undefined)));
  });
  const progress = (estimate: number) => observer.progress(Math.max(reported, estimate));
  return whileWaiting(outcome, progress, expectedSeconds).finally(() => void worker.terminate());
}

/** The thread's side of `readOnWorker`. */
export async function serveReader<Result>(read: WorkerReader<Result>): Promise<void> {
  const post = (message: Message<Result>, moved?: TransferListItem[]): void => parentPort?.postMessage(message, moved);
  try {
    const result = await read(workerData, {
      warn: (warning) => post({ warning }),
      progress: (progress) => post({ progress }),
    });
    post({ result }, [...buffersIn(result, new Set())]);
  } catch (error) {
    post({ fault: (error instanceof FormatError ? error : crashOf(workerData, error)).message });
  }
}

/** WebAssembly libraries throw numbers and strings as well as errors. */
function crashOf(file: Pick<InputFile, "name">, thrown: unknown): FormatError {
  if (isOutOfMemory(thrown)) return new FormatError(file, outOfMemory("its reader needs more"));
  if (isOutOfDescriptors(thrown)) return new FormatError(file, tooManyFiles());
  const detail = thrown instanceof Error ? ` (${thrown.message.split("\n")[0].slice(0, 100)})` : "";
  return new FormatError(file, `the reader gave up: the file is damaged, or too large for it${detail}`);
}

/** Only buffers that one array fills are moved, since a part of one may be of Node's pool or of WebAssembly's memory. */
export function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof ArrayBuffer && value.byteLength === value.buffer.byteLength) found.add(value.buffer);
  } else if (typeof value === "object" && value) {
    for (const inner of value instanceof Map ? value.values() : Object.values(value)) buffersIn(inner, found);
  }
  return found;
}
