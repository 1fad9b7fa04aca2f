import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";
import { getSystemErrorMap } from "node:util";
import type { MessagePort } from "node:worker_threads";
import type { WebOptions } from "../../web/server.js";
import { parseKeys } from "../authorized-keys.js";
import { type ConnectionLimits, SPARE_ARRIVALS } from "../limits.js";
import { correspond, type FromTransport, type ToTransport } from "../messages.js";
import { Census } from "./census.js";
import type { ServerContext } from "./client.js";
import { Connection } from "./connection.js";
import { SharedCompression } from "./shared-compression.js";

export interface TransportOptions {
  readonly host: string;
  readonly port: number;
  /** The text of the private key. */
  readonly hostKey: string;
  /** Public keys, as `ssh-ed25519 AAAA...`. Without them, anyone may come in. */
  readonly authorizedKeys?: readonly string[];
  readonly limits: ConnectionLimits;
  /** With this, browsers are served too. */
  readonly web?: WebOptions;
  /** Many clients will be sent the same frames. */
  readonly hasAudience?: boolean;
}

/** Speaks to SSH clients and browsers, and to the viewers at the other end of `viewers`, until they say to close. */
export async function runTransport(viewers: MessagePort, options: TransportOptions): Promise<void> {
  const { host, port, hostKey, authorizedKeys, limits, hasAudience, web } = options;
  const close = (): void => {
    listener.close();
    webListener?.close();
    server.farewell = hasAudience ? "The talk has ended." : "The server has stopped.";
    for (const client of server.clients.values()) client.close("the server is shutting down");
  };
  const send = correspond<ToTransport, FromTransport>(viewers, (message): void => {
    if (message.type === "receipt") send(message);
    else if (message.type === "close") close();
    else server.clients.get(message.id)?.obey(message);
  });
  const server: ServerContext = {
    hostKey,
    authorizedKeys: authorizedKeys && parseKeys(authorizedKeys),
    limits,
    sessions: new Census(limits),
    arrivals: new Census(limits, SPARE_ARRIVALS),
    compression: hasAudience ? new SharedCompression() : undefined,
    clients: new Map(),
    send,
  };
  const listener = createServer((socket) => new Connection(socket, server));
  const webListener = web && (await import("../../web/server.js")).createWebServer(web.code, server);

  const ssh = await listen(listener, host, port, server);
  const page = await (webListener && listen(webListener, host, web.port, server))?.catch((error) => {
    listener.close();
    throw error;
  });
  send({ type: "listening", ports: { ssh, web: page } });
  await Promise.all(
    [listener, webListener].map((each) => each && new Promise((resolve) => each.once("close", resolve))),
  );
  // Rather than closed, so that the last messages still go.
  viewers.unref();
}

/** Returns the port, which the system picks if it is 0. */
async function listen(listener: Server, host: string, port: number, { send }: ServerContext): Promise<number> {
  try {
    await once(listener.listen(port, host), "listening");
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`cannot listen on ${host} port ${port}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
  listener.on("error", ({ message }) => send({ type: "log", line: `could not accept a connection: ${message}` }));
  return (listener.address() as AddressInfo).port;
}
