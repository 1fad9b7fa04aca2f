import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { TransportOptions } from "./transport/transport.js";
import { Visits, type VisitsOptions } from "./visits.js";

export interface SshServer {
  /** The one that the system picked, if it was given 0. */
  readonly port: number;
  /** Settles when the server has stopped: after `close`, or with an error. */
  readonly stopped: Promise<unknown>;
  /** Restores every visitor's terminal, and stops when all have gone. */
  close(): void;
}

/**
 * Gives each SSH visitor a viewer of their own. The viewers run on this thread, with the scenes. Compressing,
 * encrypting and sending a small frame cost nearly as much as drawing it, so SSH itself runs on another.
 */
export async function startSshServer(transport: TransportOptions, options: VisitsOptions): Promise<SshServer> {
  const script = createRequire(import.meta.url).resolve("#dist/ssh-worker.js");
  const worker = new Worker(script, { workerData: transport });
  const visits = new Visits(worker, options);
  const stopped = once(worker, "exit").finally(() => visits.dropAll());
  const [port] = await Promise.race([once(visits, "listening"), stopped]);
  return { port, stopped, close: () => visits.close() };
}
