import { EventEmitter } from "node:events";
import type { MessagePort, Worker } from "node:worker_threads";
import type { Ports } from "./messages.js";
import { correspond, type FromTransport, type ToTransport, type VisitOrder } from "./messages.js";
import { Turns } from "./turns.js";
import { Visit, type VisitOptions } from "./visit.js";

export interface VisitsOptions extends VisitOptions {
  /** Gets one line at a time, which is safe to print. */
  readonly log: (line: string) => void;
}

/** Runs a viewer for each visitor whom the transport, at the other end of a port, lets in. */
export class Visits extends EventEmitter<{ listening: [ports: Ports] }> {
  readonly #options: VisitsOptions;
  readonly #visits = new Map<number, Visit>();
  readonly #turns = new Turns();
  readonly #send: (message: ToTransport) => void;

  constructor(port: MessagePort | Worker, options: VisitsOptions) {
    super();
    this.#options = options;
    this.#send = correspond(port, (message: FromTransport) => this.#receive(message));
    options.presentation?.backlog.on("ask", () => this.#send({ type: "receipt" }));
  }

  /** Disconnects every visitor, and stops listening. */
  close(): void {
    this.#send({ type: "close" });
  }

  /** For when the transport has gone. */
  dropAll(): void {
    for (const id of this.#visits.keys()) this.#receive({ type: "drop", id });
  }

  #receive(message: FromTransport): void {
    if (message.type === "listening") {
      this.emit("listening", message.ports);
    } else if (message.type === "log") {
      this.#options.log(message.line);
    } else if (message.type === "receipt") {
      this.#options.presentation?.backlog.onReceipt();
    } else if (message.type === "arrive") {
      const { id } = message;
      const send = (order: VisitOrder): void => {
        this.#send({ ...order, id });
        this.#options.presentation?.backlog.onOutput();
      };
      this.#visits.set(id, new Visit(this.#options, message, this.#turns, send));
    } else {
      this.#visits.get(message.id)?.handle(message);
      if (message.type === "drop") this.#visits.delete(message.id);
    }
  }
}
