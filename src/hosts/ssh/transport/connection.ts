import type { Socket } from "node:net";
import ssh2, { type AuthContext, type ServerChannel, type Session, type Connection as SshClient } from "ssh2";
import { printable } from "../../../terminal/text.js";
import { isAuthorized } from "../authorized-keys.js";
import { MAX_AUTH_ATTEMPTS, MAX_CHANNELS } from "../limits.js";
import type { VisitEvent, VisitOrder, Window } from "../messages.js";
import type { Client, ServerContext } from "./client.js";
import { admit, labelOfSocket } from "./client.js";
import { Relay } from "./relay.js";
import { SOFTWARE, Wire, ZLIB } from "./wire.js";

/** All that is kept of a client's environment. */
const VARIABLES = ["COLORTERM", "NO_COLOR", "FORCE_COLOR"];
const MAX_TEXT_LENGTH = 64;
/** ssh2 cuts output into packets of the size that the client asks for, even if that is 0. */
const MIN_PACKET_SIZE = 1024;
/** Milliseconds for a client to read its last output and hang up. */
const PARTING = 3000;

const quoted = (text: string): string => JSON.stringify(printable(text.slice(0, MAX_TEXT_LENGTH)));

/** One client, from connecting to hanging up. It can open one viewer, and nothing else: ssh2 refuses what has no listener. */
export class Connection implements Client {
  readonly #server: ServerContext;
  readonly #socket: Socket;
  readonly #wire: Wire;
  readonly #address: string;
  readonly #label: string;
  readonly #tell: (event: VisitEvent) => void;
  readonly #arrived: () => void;
  /** Only once keys are agreed: a packet sent while a person is still being asked about the host key arrives garbled. */
  #client: SshClient | undefined;
  #relay: Relay | undefined;
  /** Set while the visitor is counted as here. */
  #depart: ((reason: string) => void) | undefined;
  #user = "";
  #attempts = 0;
  /** Whether the last attempt to log in failed. */
  #isDenied = false;
  #channels = 0;
  #deadline: NodeJS.Timeout | undefined;

  constructor(socket: Socket, server: ServerContext, tell: (event: VisitEvent) => void) {
    this.#tell = tell;
    this.#server = server;
    this.#socket = socket;
    this.#address = socket.remoteAddress ?? "";
    this.#label = labelOfSocket(socket);
    this.#wire = new Wire(socket, (hasZlib) => this.#begin(hasZlib));
    const refusal = server.arrivals.refusal(this.#address);
    this.#arrived = server.arrivals.add(this.#address);
    const { loginTimeout } = server.limits;
    this.#deadline = setTimeout(() => this.#refuse(`no session within ${loginTimeout} s`), 1000 * loginTimeout);
    socket.once("close", () => {
      if (this.#isDenied) server.log(`${this.#label} refused: ${this.#user} offered no listed key`);
      this.#arrived();
      this.#drop();
      clearTimeout(this.#deadline);
    });
    if (refusal) {
      this.#arrived();
      this.#refuse(refusal);
    }
  }

  close(reason: string): void {
    if (this.#depart) this.#tell({ type: "dismiss", reason });
    else if (!this.#relay) this.#hangUp(reason);
  }

  obey(order: VisitOrder): void {
    this.#relay?.obey(order);
    if (order.type === "finish") this.#depart?.(order.reason);
  }

  #begin(hasZlib: boolean): void {
    const protocol = new ssh2.Server({
      ident: SOFTWARE,
      hostKeys: [this.#server.hostKey],
      algorithms: { compress: hasZlib ? [ZLIB] : ["none", "zlib"] },
    });
    protocol.on("connection", (client) => {
      client
        .on("handshake", () => (this.#client = client))
        .on("error", () => this.#wire.end())
        .on("authentication", (context) => this.#authenticate(context))
        .on("ready", () => hasZlib && this.#server.compression?.serve(client))
        .on("session", (accept, reject) => (++this.#channels <= MAX_CHANNELS ? this.#serve(accept()) : reject()));
    });
    protocol.injectSocket(this.#wire as unknown as Socket);
  }

  #authenticate(context: AuthContext): void {
    const { authorizedKeys } = this.#server;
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
      if (isViewer && window) this.#tell({ type: "resize", window });
      accept?.();
    });
    session.on("exec", (accept) => {
      this.#turnAway(this.#checkChannel(accept()), "this server runs no commands; connect without one");
    });
    session.on("shell", (accept) => {
      const channel = this.#checkChannel(accept());
      const refusal = this.#relay ? "one viewer for each connection" : this.#server.sessions.refusal(this.#address);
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
    clearTimeout(this.#deadline);
    this.#arrived();
    const terminal = `${quoted(environment.TERM)} ${window.columns}x${window.rows}`;
    const depart = admit(this.#server, this.#socket, `as ${this.#user} on ${terminal}`);
    this.#depart = (reason) => {
      this.#depart = undefined;
      depart(reason);
      this.#deadline = setTimeout(() => this.#hangUp(reason), PARTING);
    };
    this.#tell({ type: "arrive", window, environment });
    this.#relay = new Relay(channel, this.#socket, this.#tell);
    channel.on("close", () => this.#drop());
  }

  #drop(): void {
    this.#depart?.("disconnected");
    if (this.#relay) this.#tell({ type: "drop" });
  }

  #turnAway(channel: ServerChannel | undefined, reason: string): void {
    if (!channel) return;
    this.#server.log(`${this.#label} refused: ${reason}`);
    channel.stderr.write(`rastty: ${reason}\r\n`);
    channel.exit(1);
    channel.resume().end();
  }

  #refuse(reason: string): void {
    if (this.#wire.writable) this.#server.log(`${this.#label} refused: ${reason}`);
    this.#hangUp(reason);
  }

  #hangUp(reason: string): void {
    this.#isDenied = false;
    // Once there are keys, only ssh2 can write the parting message, and it gives no reason.
    this.#client?.end();
    this.#wire.refuse(`rastty: ${reason}`);
  }
}
