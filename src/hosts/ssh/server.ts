import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { MessageChannel } from "node:worker_threads";
import { SPARE_ROOM_ONLY, startWorker } from "../../threads/start-worker.js";
import type { TransportOptions } from "./transport/transport.js";
import { runVisits, type SshServer, type VisitsOptions } from "./visits.js";

/**
 * Gives each SSH visitor a viewer of their own. The viewers run on this thread, with the scenes. Compressing,
 * encrypting and sending a small frame cost nearly as much as drawing it, so SSH itself runs on another if one fits.
 */
export function startSshServer(transport: TransportOptions, options: VisitsOptions): Promise<SshServer> {
  const worker = startWorker("ssh-worker", { workerData: transport }, SPARE_ROOM_ONLY);
  if (worker) return runVisits(worker, once(worker, "exit"), options);
  const { port1, port2 } = new MessageChannel();
  const run = async (): Promise<void> => {
    try {
      await (await import("./transport/transport.js")).runTransport(port2, transport);
    } finally {
      // Messages are sent a turn late, and closing a port delivers those that it has been given.
      await setImmediate();
      port2.close();
      await once(port1, "close");
    }
  };
  return runVisits(port1, run(), options);
}
