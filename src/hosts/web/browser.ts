import type { Socket } from "node:net";
import { deflateSync } from "node:zlib";
import type { RawData, WebSocket } from "ws";
import { Memos } from "../../memo/memo.js";
import { INPUT_RATION, MAX_UNSENT_BYTES } from "../ssh/limits.js";
import type { VisitEvent, VisitOrder, Window } from "../ssh/messages.js";
import type { Client, ServerContext } from "../ssh/transport/client.js";
import { admit, corkUntilNextTick } from "../ssh/transport/client.js";
import { CLOSED, QUERY } from "./protocol.js";

/** A page answers each frame and reports each cell of a drag, which comes to a hundred messages a second. */
const MESSAGES = { perSecond: 300, burst: 1000 };
/** Shorter output is not worth deflating. */
const LEAST_DEFLATED = 256;
/** In milliseconds. A phone that has gone to sleep, or out of range, closes nothing. */
const PING_INTERVAL = 30_000;
const PARTING = 3000;
const ENVIRONMENT = { TERM: "xterm-256color", COLORTERM: "truecolor" };

/** Followers are sent the very same bytes, which are therefore deflated once. */
const deflated = new Memos<Uint8Array, Buffer>();

export interface BrowserArrival {
  readonly page: WebSocket;
  /** Under the WebSocket, which does not tell when it fills up. */
  readonly socket: Socket;
  readonly query: URLSearchParams;
}

/** One page, from the opening of its socket to the end. It carries bytes between that and the visitor's viewer. */
export class Browser implements Client {
  readonly #page: WebSocket;
  readonly #socket: Socket;
  readonly #isPlain: boolean;
  readonly #tell: (event: VisitEvent) => void;
  readonly #depart: (reason: string) => void;
  #farewell: string | undefined;
  #allowance = { messages: MESSAGES.burst, at: performance.now() };
  #ration = INPUT_RATION;
  #isBlocked = false;

  constructor({ page, socket, query }: BrowserArrival, server: ServerContext, tell: (event: VisitEvent) => void) {
    const window = windowOf(query.get(QUERY.size) ?? "");
    [this.#page, this.#socket, this.#isPlain, this.#tell] = [page, socket, query.has(QUERY.isPlain), tell];
    this.#depart = admit(server, socket, `in a browser of ${window.columns}x${window.rows}`);
    let isAwake = true;
    const pings = setInterval(() => {
      if (!isAwake) socket.destroy();
      isAwake = false;
      page.ping();
    }, PING_INTERVAL);
    page
      .on("message", (data, isBinary) => this.#receive(data, isBinary))
      .on("ping", () => this.#count())
      .on("pong", () => (isAwake = this.#count()))
      .on("error", ({ message }) => this.#cutOff(message));
    socket.on("drain", () => this.#checkFlow());
    socket.once("close", () => {
      clearInterval(pings);
      this.#depart("disconnected");
      tell({ type: "drop" });
    });
    tell({ type: "arrive", window, environment: ENVIRONMENT });
  }

  close(reason: string, farewell: string): void {
    this.#farewell = farewell;
    this.#tell({ type: "dismiss", reason });
  }

  obey(order: VisitOrder): void {
    if (order.type === "output") this.#send(order.bytes);
    else if (order.type === "more") {
      this.#ration = INPUT_RATION;
      this.#page.resume();
    } else {
      this.#depart(order.reason);
      // The reason for a fault may hold the server's paths.
      const words =
        order.status !== 0
          ? "The viewer failed."
          : order.reason === "quit"
            ? "You have left."
            : `The view was ${order.reason}.`;
      this.#page.close(CLOSED.ended, this.#farewell ?? words);
      setTimeout(() => this.#socket.destroy(), PARTING).unref();
    }
  }

  #send(bytes: Uint8Array): void {
    const socket = this.#socket;
    if (socket.writableLength > MAX_UNSENT_BYTES) this.#cutOff("it reads nothing");
    if (!socket.writable) return;
    corkUntilNextTick(socket);
    if (this.#isPlain || bytes.length < LEAST_DEFLATED) this.#page.send(bytes, { binary: false });
    else this.#page.send(deflated.of(bytes, [], () => Buffer.from(deflateSync(bytes, { level: 3 }))));
    this.#checkFlow();
  }

  #checkFlow(): void {
    const isBlocked = this.#socket.writableNeedDrain;
    if (isBlocked !== this.#isBlocked) this.#tell({ type: "flow", isBlocked });
    this.#isBlocked = isBlocked;
  }

  #receive(data: RawData, isBinary: boolean): void {
    if (!this.#count()) return;
    if (!isBinary) return void this.#tell({ type: "resize", window: windowOf(String(data)) });
    // A copy, or the whole buffer that these bytes lie in would be sent.
    const bytes = new Uint8Array(data as Buffer);
    this.#ration -= bytes.length;
    if (this.#ration <= 0) this.#page.pause();
    this.#tell({ type: "input", bytes, awaitsMore: this.#ration <= 0 });
  }

  /** Returns whether one more message is within the limit. */
  #count(): boolean {
    const [{ messages, at }, now] = [this.#allowance, performance.now()];
    this.#allowance = {
      messages: Math.min(MESSAGES.burst, messages + ((now - at) * MESSAGES.perSecond) / 1000) - 1,
      at: now,
    };
    if (this.#allowance.messages < 0) this.#cutOff("too many messages");
    return !this.#socket.destroyed;
  }

  #cutOff(reason: string): void {
    this.#depart(reason);
    this.#socket.destroy();
  }
}

/** What is not a size gives 0 by 0, which stands for the usual one. */
function windowOf(text: string): Window {
  const [, columns = 0, rows = 0] = /^(\d{1,4})x(\d{1,4})$/.exec(text)?.map(Number) ?? [];
  return { columns, rows };
}
