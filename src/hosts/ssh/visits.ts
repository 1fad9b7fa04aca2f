import type { MessagePort, Worker } from "node:worker_threads";
import { correspond, type FromTransport, type Ports, type ToTransport, type VisitOrder } from "./messages.js";
import { Turns } from "./turns.js";
import { Visit, type VisitOptions } from "./visit.js";

export interface VisitsOptions extends VisitOptions {
  /** Gets one line at a time, which is safe to print. */
  readonly log: (line: string) => void;
}

export interface SshServer {
  /** Those that the system picked, where it was given 0. */
  readonly ports: Ports;
  /** Settles when the server has stopped: after `close`, or with an error. */
  readonly stopped: Promise<unknown>;
  /** Restores every visitor's terminal, and stops when all have gone. */
  close(): void;
}

/**
 * Runs a viewer for each visitor whom the transport, at the other end of `link`, lets in, until that has `ended`.
 * Resolves once it is listening.
 */
export function runVisits(link: MessagePort | Worker, ended: Promise<unknown>, options: VisitsOptions) {
  const [visits, turns, backlog] = [new Map<number, Visit>(), new Turns(), options.presentation?.backlog];
  const stopped = ended.finally(() => {
    for (const visit of visits.values()) visit.handle({ type: "drop" });
  });
  return new Promise<SshServer>((resolve, reject) => {
    stopped.catch(reject);
    const close = (): void => send({ type: "close" });
    const send = correspond<FromTransport, ToTransport>(link, (message): void => {
      if (message.type === "listening") resolve({ ports: message.ports, stopped, close });
      else if (message.type === "log") options.log(message.line);
      else if (message.type === "receipt") backlog?.onReceipt();
      else if (message.type === "arrive") {
        const { id } = message;
        const sendOrder = (order: VisitOrder): void => {
          send({ ...order, id });
          backlog?.onOutput();
        };
        visits.set(id, new Visit(options, message, turns, sendOrder));
      } else {
        visits.get(message.id)?.handle(message);
        if (message.type === "drop") visits.delete(message.id);
      }
    });
    backlog?.on("ask", () => send({ type: "receipt" }));
  });
}
