import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { MessageChannel, type MessagePort, type Worker } from "node:worker_threads";
import { SPARE_ROOM_ONLY, startWorker } from "../../threads/start-worker.js";
import type { Ports } from "./messages.js";
import type { TransportOptions } from "./transport/transport.js";
import { Visits, type VisitsOptions } from "./visits.js";

export interface SshServer {
  /** Those that the system picked, where it was given 0. */
  readonly ports: Ports;
  /** Settles when the server has stopped: after `close`, or with an error. */
  readonly stopped: Promise<unknown>;
  /** Restores every visitor's terminal, and stops when all have gone. */
  close(): void;
}

/**
 * Gives each SSH visitor a viewer of their own. The viewers run on this thread, with the scenes. Compressing,
 * encrypting and sending a small frame cost nearly as much as drawing it, so SSH itself runs on another if one fits.
 */
export async function startSshServer(transport: TransportOptions, options: VisitsOptions): Promise<SshServer> {
  const { link, ended } = startTransport(transport);
  const visits = new Visits(link, options);
  const stopped = ended.finally(() => visits.dropAll());
  const [ports] = (await Promise.race([once(visits, "listening"), stopped])) as [Ports];
  return { ports, stopped, close: () => visits.close() };
}

function startTransport(options: TransportOptions): { link: Worker | MessagePort; ended: Promise<unknown> } {
  const worker = startWorker("ssh-worker", { workerData: options }, SPARE_ROOM_ONLY);
  if (worker) return { link: worker, ended: once(worker, "exit") };
  const { port1, port2 } = new MessageChannel();
  const run = async (): Promise<void> => {
    try {
      await (await import("./transport/transport.js")).runTransport(port2, options);
    } finally {
      // Messages are sent a turn late, and closing a port delivers those that it has been given.
      await setImmediate();
      port2.close();
      await once(port1, "close");
    }
  };
  return { link: port1, ended: run() };
}
