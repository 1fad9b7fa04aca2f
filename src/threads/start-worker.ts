import { createRequire } from "node:module";
import { Worker, type WorkerOptions } from "node:worker_threads";

/** Runs `dist/NAME.js` on a thread of its own. Undefined if the process has no room for another. */
export function startWorker(name: string, options: WorkerOptions): Worker | undefined {
  return new Worker(createRequire(import.meta.url).resolve(`#dist/${name}.js`), { execArgv: [], ...options });
}
