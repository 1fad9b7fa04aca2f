import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { getSystemErrorMap } from "node:util";
import type { ParsedKey } from "ssh2";
import type { Renderer } from "../../render/renderer.js";
import type { SceneSource } from "../../scene/source.js";
import type { ViewSettings } from "../../viewer/settings.js";
import { Census } from "./census.js";
import { Connection, type Venue } from "./connection.js";
import type { HostKey } from "./host-key.js";
import { type ServerLimits, SPARE_ARRIVALS } from "./limits.js";
import { Turns } from "./turns.js";

export interface ServerOptions {
  readonly renderer: Renderer;
  /** Already open, as all visitors share them. */
  readonly sources: readonly SceneSource[];
  readonly settings: ViewSettings;
  readonly hostKey: HostKey;
  /** Without them, anyone may come in. */
  readonly authorizedKeys?: readonly ParsedKey[];
  readonly limits: ServerLimits;
  /** Gets one line at a time, which is safe to print. */
  readonly log: (line: string) => void;
}

/** Gives each SSH visitor a viewer of their own. */
export class SshServer {
  readonly #venue: Venue;
  readonly #connections = new Set<Connection>();
  readonly #listener = createServer((socket) => this.#accept(socket));

  constructor(options: ServerOptions) {
    const { limits } = options;
    const [sessions, arrivals] = [new Census(limits), new Census(limits, SPARE_ARRIVALS)];
    this.#venue = { ...options, sessions, arrivals, turns: new Turns() };
  }

  /** Resolves to the port, which the system picks if given 0. */
  async listen(host: string, port: number): Promise<number> {
    try {
      await once(this.#listener.listen(port, host), "listening");
    } catch (error) {
      const { errno = 0, message } = error as NodeJS.ErrnoException;
      throw new Error(`cannot listen on ${host} port ${port}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
    }
    this.#listener.on("error", ({ message }) => this.#venue.log(`could not accept a connection: ${message}`));
    return (this.#listener.address() as AddressInfo).port;
  }

  /** Restores every visitor's terminal, and resolves when all have gone. */
  async close(): Promise<void> {
    const closed = once(this.#listener.close(), "close");
    for (const connection of this.#connections) connection.close("the server is shutting down");
    await closed;
  }

  #accept(socket: Socket): void {
    const connection = new Connection(socket, this.#venue);
    this.#connections.add(connection);
    socket.once("close", () => this.#connections.delete(connection));
  }
}
