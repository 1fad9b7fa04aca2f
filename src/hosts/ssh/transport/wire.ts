import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import { MAX_UNSENT_BYTES } from "../limits.js";
import { corkUntilNextTick } from "./client.js";
import { plainDisconnect } from "./disconnect.js";

export const SOFTWARE = "rastty";
const IDENTIFICATION = `SSH-2.0-${SOFTWARE}\r\n`;
export const ZLIB = "zlib@openssh.com";

/** How long a client may keep its offer back, in milliseconds, before it is taken to be waiting for ours. */
const OFFER_WAIT = 2000;
/** The protocol's limit on a packet. */
const MAX_OFFER_BYTES = 35_000;
/** No more of one client's bytes are taken in each turn of the event loop, so that a flood cannot hold it. */
const BYTES_PER_TURN = 4096;
/** How long a connection that we have ended may stay half open, in milliseconds. */
const LINGER = 3000;

/**
 * A client's socket, as ssh2 is to see it.
 *
 * The client's order picks the compression, and OpenSSH lists `none` first; so to get zlib the server must offer
 * nothing else, and so it must know that the client has it. The wire therefore identifies the server itself, reads
 * the client's offer, and only then lets ssh2 begin.
 */
export class Wire extends Duplex {
  readonly #socket: Socket;
  /** Until ssh2 has begun: what the client has sent. */
  #opening: Buffer | undefined = Buffer.alloc(0);
  #isIdentifying = true;
  #timer: NodeJS.Timeout;
  readonly #begin: (hasZlib: boolean) => void;

  constructor(socket: Socket, begin: (hasZlib: boolean) => void) {
    super();
    this.#socket = socket;
    this.#begin = begin;
    this.#timer = setTimeout(() => this.#handOver(), OFFER_WAIT);
    this.on("error", () => {});
    socket
      .on("data", (data) => this.#receive(data))
      .on("error", () => {})
      .on("close", () => this.destroy());
    socket.setNoDelay().write(IDENTIFICATION);
  }

  /** Ends the connection, with the message unless ssh2 has begun: from then on, packets are its alone to write. */
  refuse(message: string): void {
    if (!this.writable) return;
    if (this.#opening) this.#socket.write(plainDisconnect(message));
    this.end();
  }

  override _read(): void {}

  override _write(data: Buffer, _: unknown, done: () => void): void {
    const socket = this.#socket;
    corkUntilNextTick(socket);
    if (socket.writableLength > MAX_UNSENT_BYTES) setImmediate(() => this.destroy());
    else if (!this.#isIdentifying) socket.write(data);
    this.#isIdentifying = false;
    done();
  }

  override _final(done: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.destroy(), LINGER);
    this.#socket.end();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#timer);
    this.#socket.destroy();
    done(error);
  }

  #receive(data: Buffer): void {
    if (!this.writable) return;
    if (this.#opening) {
      this.#opening = Buffer.concat([this.#opening, data]);
      if (holdsOffer(this.#opening)) this.#handOver();
      return;
    }
    if (data.length > BYTES_PER_TURN) {
      this.#socket.pause().unshift(data.subarray(BYTES_PER_TURN));
      setImmediate(() => this.#socket.resume());
    }
    this.push(data.subarray(0, BYTES_PER_TURN));
  }

  #handOver(): void {
    const opening = this.#opening as Buffer;
    this.#opening = undefined;
    clearTimeout(this.#timer);
    this.#begin(opening.includes(ZLIB));
    this.push(opening);
  }
}

/** Whether the identification line and the packet after it are whole, or else never will be. */
function holdsOffer(bytes: Buffer): boolean {
  const packet = bytes.indexOf("\n") + 1;
  if (bytes.length > MAX_OFFER_BYTES) return true;
  if (packet === 0 || bytes.length < packet + 4) return false;
  const length = bytes.readUInt32BE(packet);
  return length > MAX_OFFER_BYTES || bytes.length >= packet + 4 + length;
}
