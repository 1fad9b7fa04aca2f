import type { Socket } from "node:net";
import { deflateSync } from "node:zlib";
import type { RawData, WebSocket } from "ws";
import { Memos } from "../../memo/memo.js";
import { MAX_UNSENT_BYTES } from "../ssh/limits.js";
import type { VisitOrder, Window } from "../ssh/messages.js";
import { Client, corkUntilNextTick, type ServerContext } from "../ssh/transport/client.js";
import { CLOSED, QUERY } from "./protocol.js";

/** A page answers each frame and reports each cell of a drag, which comes to a hundred messages a second. */
const MESSAGES = { perSecond: 300, burst: 1000 };
/** Shorter output is not worth deflating. */
const LEAST_DEFLATED = 256;
/** In milliseconds. A phone that has gone to sleep, or out of range, closes nothing. */
const PING_INTERVAL = 30_000;
const ENVIRONMENT = { TERM: "xterm-256color", COLORTERM: "truecolor" };

/** Followers are sent the very same bytes, which are therefore deflated once. */
const deflated = new Memos<Uint8Array, Buffer>();

/** One connection to the web port. Once that has become a WebSocket, it carries bytes between the page and its viewer. */
export class Browser extends Client {
  #page: WebSocket | undefined;
  #isPlain = false;
  #allowance = { messages: MESSAGES.burst, at: performance.now() };

  constructor(socket: Socket, server: ServerContext) {
    super(socket, server);
    this.wait(() => this.hangUp());
  }

  /** Gives the page a viewer, if there is room. */
  open(page: WebSocket, query: URLSearchParams): void {
    const { socket } = this;
    const refusal = this.server.sessions.refusal(this.address);
    if (refusal) {
      this.log(`refused: ${refusal}`);
      page.on("error", () => {}).close(CLOSED.refused, refusal);
      return void socket.destroySoon();
    }
    const window = windowOf(query.get(QUERY.size) ?? "");
    this.#page = page;
    this.#isPlain = query.has(QUERY.isPlain);
    this.admit(`in a browser of ${window.columns}x${window.rows}`, window, ENVIRONMENT);
    let isAwake = true;
    const pings = setInterval(() => {
      if (!isAwake) socket.destroy();
      isAwake = false;
      page.ping();
    }, PING_INTERVAL);
    page
      .on("message", (data, isBinary) => this.#receive(data, isBinary, page))
      .on("ping", () => this.#count())
      .on("pong", () => (isAwake = this.#count()))
      .on("error", ({ message }) => this.#cutOff(message));
    // The WebSocket does not tell when the socket under it fills up.
    socket.on("drain", () => this.setBlocked(socket.writableNeedDrain)).once("close", () => clearInterval(pings));
  }

  protected carryOut(order: VisitOrder): void {
    if (order.type === "output") this.#send(order.bytes);
    else if (order.type === "more") this.#page?.resume();
    else {
      // The reason for a fault may hold the server's paths.
      const words =
        order.status !== 0
          ? "The viewer failed."
          : order.reason === "quit"
            ? "You have left."
            : `The view was ${order.reason}.`;
      this.#page?.close(CLOSED.ended, this.server.farewell ?? words);
    }
  }

  protected hangUp(): void {
    this.socket.destroy();
  }

  #send(bytes: Uint8Array): void {
    const { socket } = this;
    if (socket.writableLength > MAX_UNSENT_BYTES) this.#cutOff("it reads nothing");
    if (!socket.writable) return;
    corkUntilNextTick(socket);
    if (this.#isPlain || bytes.length < LEAST_DEFLATED) this.#page?.send(bytes, { binary: false });
    else this.#page?.send(deflated.of(bytes, [], () => Buffer.from(deflateSync(bytes, { level: 3 }))));
    this.setBlocked(socket.writableNeedDrain);
  }

  #receive(data: RawData, isBinary: boolean, page: WebSocket): void {
    if (!this.#count()) return;
    if (isBinary) this.passInput(data as Buffer, page);
    else this.tell({ type: "resize", window: windowOf(String(data)) });
  }

  /** Returns whether one more message is within the limit. */
  #count(): boolean {
    const [{ messages, at }, now] = [this.#allowance, performance.now()];
    this.#allowance = {
      messages: Math.min(MESSAGES.burst, messages + ((now - at) * MESSAGES.perSecond) / 1000) - 1,
      at: now,
    };
    if (this.#allowance.messages < 0) this.#cutOff("too many messages");
    return !this.socket.destroyed;
  }

  #cutOff(reason: string): void {
    this.depart(reason);
    this.hangUp();
  }
}

/** What is not a size gives 0 by 0, which stands for the usual one. */
function windowOf(text: string): Window {
  const [, columns = 0, rows = 0] = /^(\d{1,4})x(\d{1,4})$/.exec(text)?.map(Number) ?? [];
  return { columns, rows };
}
