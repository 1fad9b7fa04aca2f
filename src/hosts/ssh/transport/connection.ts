import type { Socket } from "node:net";
import ssh2, { type AuthContext, type ServerChannel, type Session, type Connection as SshClient } from "ssh2";
import { printable } from "../../../terminal/text.js";
import { isAuthorized } from "../authorized-keys.js";
import { MAX_AUTH_ATTEMPTS, MAX_CHANNELS } from "../limits.js";
import type { VisitOrder, Window } from "../messages.js";
import { Client, type ServerContext } from "./client.js";
import { SOFTWARE, Wire, ZLIB } from "./wire.js";

/** All that is kept of a client's environment. */
const VARIABLES = ["COLORTERM", "NO_COLOR", "FORCE_COLOR"];
const MAX_TEXT_LENGTH = 64;
/** ssh2 cuts output into packets of the size that the client asks for, even if that is 0. */
const MIN_PACKET_SIZE = 1024;
const ESC = 0x1b;

const quoted = (text: string): string => JSON.stringify(printable(text.slice(0, MAX_TEXT_LENGTH)));

/** One client, from connecting to hanging up. It can open one viewer, and nothing else: ssh2 refuses what has no listener. */
export class Connection extends Client {
  readonly #wire: Wire;
  /** Only once keys are agreed: a packet sent while a person is still being asked about the host key arrives garbled. */
  #client: SshClient | undefined;
  /** The viewer's. */
  #channel: ServerChannel | undefined;
  /** Input that went over the ration. */
  #unread: Buffer | undefined;
  #user = "";
  #attempts = 0;
  /** Whether the last attempt to log in failed. */
  #isDenied = false;
  #channels = 0;

  constructor(socket: Socket, server: ServerContext) {
    super(socket, server);
    this.#wire = new Wire(socket, (hasZlib) => this.#begin(hasZlib));
    socket.once("close", () => this.#isDenied && this.log(`refused: ${this.#user} offered no listed key`));
    this.wait((reason) => this.#refuse(reason));
  }

  protected carryOut(order: VisitOrder): void {
    const channel = this.#channel;
    // ssh2 throws if it is made to send anything once the socket has gone.
    if (!channel || !this.socket.writable) return;
    if (order.type === "more") {
      channel.resume();
      if (this.#unread) this.#receive(this.#unread, channel);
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

  #begin(hasZlib: boolean): void {
    const protocol = new ssh2.Server({
      ident: SOFTWARE,
      hostKeys: [this.server.hostKey],
      algorithms: { compress: hasZlib ? [ZLIB] : ["none", "zlib"] },
    });
    protocol.on("connection", (client) => {
      client
        .on("handshake", () => (this.#client = client))
        .on("error", () => this.#wire.end())
        .on("authentication", (context) => this.#authenticate(context))
        .on("ready", () => hasZlib && this.server.compression?.serve(client))
        .on("session", (accept, reject) => (++this.#channels <= MAX_CHANNELS ? this.#serve(accept()) : reject()));
    });
    protocol.injectSocket(this.#wire as unknown as Socket);
  }

  #authenticate(context: AuthContext): void {
    const { authorizedKeys } = this.server;
    this.#user = quoted(context.username);
    this.#isDenied = authorizedKeys !== undefined && !isAuthorized(context, authorizedKeys);
    if (++this.#attempts > MAX_AUTH_ATTEMPTS) this.#refuse("too many attempts to log in");
    else if (this.#isDenied) context.reject(["publickey"]);
    else context.accept();
  }

  #serve(session: Session): void {
    const environment: Record<string, string> = {};
    let window: Window | undefined;
    let isViewer = false;
    // `accept` and `reject` are undefined where the client wants no reply.
    session.on("pty", (accept, _, { term, cols, rows }) => {
      environment.TERM = term.slice(0, MAX_TEXT_LENGTH);
      window = { columns: cols, rows };
      accept?.();
    });
    session.on("env", (accept, _, { key, val }) => {
      if (VARIABLES.includes(key)) environment[key] = val.slice(0, MAX_TEXT_LENGTH);
      accept?.();
    });
    session.on("window-change", (accept, _, { cols, rows }) => {
      window &&= { columns: cols, rows };
      if (isViewer && window) this.tell({ type: "resize", window });
      accept?.();
    });
    session.on("exec", (accept) => {
      this.#turnAway(this.#checkChannel(accept()), "this server runs no commands; connect without one");
    });
    session.on("shell", (accept) => {
      const channel = this.#checkChannel(accept());
      const refusal = this.#channel ? "one viewer for each connection" : this.server.sessions.refusal(this.address);
      if (!window) this.#turnAway(channel, "the viewer needs a terminal; connect with ssh -t");
      else if (refusal) this.#turnAway(channel, refusal);
      else if (channel) {
        isViewer = true;
        this.#admit(channel, window, environment);
      }
    });
  }

  /** There is no channel where a client asks twice on one session. */
  #checkChannel(channel: ServerChannel | undefined): ServerChannel | undefined {
    channel?.on("error", () => this.#wire.end());
    if (!channel || (channel.outgoing as { packetSize: number }).packetSize >= MIN_PACKET_SIZE) return channel;
    this.#refuse("its packets are too small");
    return undefined;
  }

  #admit(channel: ServerChannel, window: Window, environment: Record<string, string>): void {
    const terminal = `${quoted(environment.TERM)} ${window.columns}x${window.rows}`;
    this.admit(`as ${this.#user} on ${terminal}`, window, environment);
    this.#channel = channel;
    this.socket.on("drain", this.#checkFlow);
    channel.on("data", (bytes: Buffer) => this.#receive(bytes, channel)).on("close", () => this.drop());
  }

  #receive(bytes: Buffer, channel: ServerChannel): void {
    // Cut off from its sequence for long enough, an ESC would be taken for the key.
    const cut = bytes[this.ration - 1] === ESC ? this.ration + 1 : this.ration;
    this.#unread = bytes.length > cut ? bytes.subarray(cut) : undefined;
    this.passInput(bytes.subarray(0, cut), channel);
  }

  /** The channel does not notice when the socket under it fills up. */
  readonly #checkFlow = (): void =>
    this.setBlocked(Boolean(this.#channel?.writableLength) || this.socket.writableNeedDrain);

  #turnAway(channel: ServerChannel | undefined, reason: string): void {
    if (!channel) return;
    this.log(`refused: ${reason}`);
    channel.stderr.write(`rastty: ${reason}\r\n`);
    channel.exit(1);
    channel.resume().end();
  }

  #refuse(reason: string): void {
    if (this.#wire.writable) this.log(`refused: ${reason}`);
    this.hangUp(reason);
  }

  protected hangUp(reason: string): void {
    this.#isDenied = false;
    // Once there are keys, only ssh2 can write the parting message, and it gives no reason.
    this.#client?.end();
    this.#wire.refuse(`rastty: ${reason}`);
  }
}
