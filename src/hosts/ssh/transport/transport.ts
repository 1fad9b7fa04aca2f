import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { getSystemErrorMap } from "node:util";
import type { MessagePort } from "node:worker_threads";
import { parseKeys } from "../authorized-keys.js";
import { type ConnectionLimits, SPARE_ARRIVALS } from "../limits.js";
import { correspond, type FromTransport, type ToTransport } from "../messages.js";
import { Census } from "./census.js";
import { Connection, type ServerContext } from "./connection.js";
import { SharedCompression } from "./shared-compression.js";

export interface TransportOptions {
  readonly host: string;
  readonly port: number;
  /** The text of the private key. */
  readonly hostKey: string;
  /** Public keys, as `ssh-ed25519 AAAA...`. Without them, anyone may come in. */
  readonly authorizedKeys?: readonly string[];
  readonly limits: ConnectionLimits;
  /** Many clients will be sent the same frames. */
  readonly hasAudience?: boolean;
}

/** Speaks SSH to clients, and to the viewers at the other end of `viewers`, until they say to close. */
export async function runTransport(viewers: MessagePort, options: TransportOptions): Promise<void> {
  const { host, port, hostKey, authorizedKeys, limits, hasAudience } = options;
  const connections = new Map<number, Connection>();
  const close = (): void => {
    listener.close();
    for (const connection of connections.values()) connection.close("the server is shutting down");
  };
  const send = correspond<ToTransport, FromTransport>(viewers, (message): void => {
    if (message.type === "receipt") send(message);
    else if (message.type === "close") close();
    else connections.get(message.id)?.obey(message);
  });
  const server: ServerContext = {
    hostKey,
    authorizedKeys: authorizedKeys && parseKeys(authorizedKeys),
    limits,
    sessions: new Census(limits),
    arrivals: new Census(limits, SPARE_ARRIVALS),
    compression: hasAudience ? new SharedCompression() : undefined,
    log: (line) => send({ type: "log", line }),
  };
  let nextId = 0;
  const listener = createServer((socket) => {
    const id = nextId++;
    connections.set(id, new Connection(socket, server, (event) => send({ ...event, id })));
    socket.once("close", () => connections.delete(id));
  });

  try {
    await once(listener.listen(port, host), "listening");
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`cannot listen on ${host} port ${port}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
  listener.on("error", ({ message }) => server.log(`could not accept a connection: ${message}`));
  send({ type: "listening", port: (listener.address() as AddressInfo).port });
  await new Promise((resolve) => listener.once("close", resolve));
  // Rather than closed, so that the last messages still go.
  viewers.unref();
}
