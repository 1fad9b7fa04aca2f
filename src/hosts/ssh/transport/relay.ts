import type { Socket } from "node:net";
import type { ServerChannel } from "ssh2";
import { INPUT_RATION } from "../limits.js";
import type { VisitEvent, VisitOrder } from "../messages.js";

const ESC = 0x1b;

/** Carries bytes between a visitor's channel and their viewer, and holds back whichever is ahead. */
export class Relay {
  readonly #channel: ServerChannel;
  /** Under the channel, which does not notice when it fills up. */
  readonly #socket: Socket;
  readonly #tell: (event: VisitEvent) => void;
  #ration = INPUT_RATION;
  #unread: Buffer | undefined;
  #isBlocked = false;

  constructor(channel: ServerChannel, socket: Socket, tell: (event: VisitEvent) => void) {
    this.#channel = channel;
    this.#socket = socket;
    this.#tell = tell;
    socket.on("drain", this.#checkFlow);
    channel.on("data", (bytes: Buffer) => this.#receive(bytes));
  }

  obey(order: VisitOrder): void {
    const channel = this.#channel;
    // ssh2 throws if it is made to send anything once the socket has gone.
    if (!this.#socket.writable) return;
    if (order.type === "more") {
      this.#ration = INPUT_RATION;
      channel.resume();
      if (this.#unread) this.#receive(this.#unread);
    } else if (order.type === "output" && channel.writable) {
      channel.write(order.bytes, this.#checkFlow);
      this.#checkFlow();
    } else if (order.type === "finish" && channel.writable) {
      // After all that is queued, which `exit` would overtake.
      channel.write(Buffer.alloc(0), () => {
        channel.exit(order.status);
        channel.end();
      });
    }
  }

  #receive(bytes: Buffer): void {
    // Cut off from its sequence for long enough, an ESC would be taken for the key.
    const cut = bytes[this.#ration - 1] === ESC ? this.#ration + 1 : this.#ration;
    this.#unread = bytes.length > cut ? bytes.subarray(cut) : undefined;
    this.#ration -= bytes.length;
    if (this.#ration <= 0) this.#channel.pause();
    // A copy, or the whole buffer that these bytes lie in would be sent.
    this.#tell({ type: "input", bytes: new Uint8Array(bytes.subarray(0, cut)), awaitsMore: this.#ration <= 0 });
  }

  /** The pacing holds back frames from a terminal that answers; this, from a silent one that stops reading. */
  readonly #checkFlow = (): void => {
    const isBlocked = this.#channel.writableLength > 0 || this.#socket.writableNeedDrain;
    if (isBlocked !== this.#isBlocked) this.#tell({ type: "flow", isBlocked });
    this.#isBlocked = isBlocked;
  };
}
