// What an SSH connection and a browser's have in common.

import type { Socket } from "node:net";
import type { ParsedKey } from "ssh2";
import type { EnvironmentVariables } from "../../../terminal/color-depth.js";
import { printable } from "../../../terminal/text.js";
import { type ConnectionLimits, INPUT_RATION } from "../limits.js";
import type { FromTransport, VisitEvent, VisitOrder, Window } from "../messages.js";
import type { Census } from "./census.js";
import type { SharedCompression } from "./shared-compression.js";

/** What all connections share. */
export interface ServerContext {
  readonly hostKey: string;
  readonly authorizedKeys: readonly ParsedKey[] | undefined;
  readonly limits: ConnectionLimits;
  readonly sessions: Census;
  /** Connections that have no viewer yet. */
  readonly arrivals: Census;
  readonly compression: SharedCompression | undefined;
  /** Every open socket, by the id in its messages. */
  readonly clients: Map<number, Client>;
  readonly send: (message: FromTransport) => void;
  /** Once the server is shutting down: what a web page says of that. */
  farewell?: string;
}

/** Milliseconds for a visitor to read their last output and hang up. */
const PARTING = 3000;

let nextId = 0;

/** One socket. It waits among the arrivals, is counted as a session while it has a viewer, and then has left. */
export abstract class Client {
  protected stage: "waiting" | "viewing" | "left" = "waiting";
  /** The bytes of input that may still come before the visitor's next turn. */
  protected ration = INPUT_RATION;
  protected readonly address: string;
  readonly #id = nextId++;
  readonly #label: string;
  #uncount: (() => void) | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #admittedAt = 0;
  #isBlocked = false;

  constructor(
    protected readonly socket: Socket,
    protected readonly server: ServerContext,
  ) {
    this.address = socket.remoteAddress ?? "";
    this.#label = `${this.address} port ${socket.remotePort}`;
    server.clients.set(this.#id, this);
    socket.once("close", () => {
      this.drop();
      this.#uncount?.();
      clearTimeout(this.#deadline);
      server.clients.delete(this.#id);
    });
  }

  obey(order: VisitOrder): void {
    if (order.type === "more") this.ration = INPUT_RATION;
    if (order.type === "finish") this.depart(order.reason);
    this.carryOut(order);
  }

  /** The reason is for the log and for a terminal. */
  close(reason: string): void {
    if (this.stage === "viewing") this.tell({ type: "dismiss", reason });
    else if (this.stage === "waiting") this.hangUp(reason);
  }

  protected abstract carryOut(order: VisitOrder): void;
  protected abstract hangUp(reason: string): void;

  /** Joins the arrivals. `refuse` is called at once if there is no room, or later if it opens no viewer in time. */
  protected wait(refuse: (reason: string) => void): void {
    const { arrivals, limits } = this.server;
    const refusal = arrivals.refusal(this.address);
    this.#deadline = setTimeout(refuse, 1000 * limits.loginTimeout, `no session within ${limits.loginTimeout} s`);
    if (refusal) refuse(refusal);
    else this.#uncount = arrivals.add(this.address);
  }

  /** Opens its viewer. `how` is for the log. */
  protected admit(how: string, window: Window, environment: EnvironmentVariables): void {
    const { sessions } = this.server;
    clearTimeout(this.#deadline);
    this.#uncount?.();
    this.#uncount = sessions.add(this.address);
    this.#admittedAt = performance.now();
    this.stage = "viewing";
    this.log(`arrived ${how}; ${sessions.total} here`);
    this.tell({ type: "arrive", window, environment });
  }

  protected depart(reason: string): void {
    if (this.stage !== "viewing") return;
    this.stage = "left";
    this.#uncount?.();
    const seconds = Math.round((performance.now() - this.#admittedAt) / 1000);
    this.log(`left after ${seconds} s (${printable(reason)}); ${this.server.sessions.total} here`);
    this.#deadline = setTimeout(() => this.hangUp(reason), PARTING);
  }

  /** The visitor has gone. */
  protected drop(): void {
    this.depart("disconnected");
    if (this.stage === "left") this.tell({ type: "drop" });
  }

  /** Passes input to the viewer. Once the ration is used up, `source` is paused until the viewer asks for more. */
  protected passInput(bytes: Uint8Array, source: { pause(): void }): void {
    this.ration -= bytes.length;
    if (this.ration <= 0) source.pause();
    // A copy, or the whole buffer that these bytes lie in would be sent.
    this.tell({ type: "input", bytes: new Uint8Array(bytes), awaitsMore: this.ration <= 0 });
  }

  /** The pacing holds back frames from a terminal that answers; this, from a silent one that stops reading. */
  protected setBlocked(isBlocked: boolean): void {
    if (isBlocked !== this.#isBlocked) this.tell({ type: "flow", isBlocked });
    this.#isBlocked = isBlocked;
  }

  protected tell(event: VisitEvent): void {
    this.server.send({ ...event, id: this.#id });
  }

  protected log(words: string): void {
    this.server.send({ type: "log", line: `${this.#label} ${words}` });
  }
}

/** Output comes in several pieces, which would each be a system call and a TCP segment. */
export function corkUntilNextTick(socket: Socket): void {
  if (socket.writableCorked) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}
