// What an SSH connection and a browser's have in common.

import type { Socket } from "node:net";
import type { ParsedKey } from "ssh2";
import { printable } from "../../../terminal/text.js";
import type { ConnectionLimits } from "../limits.js";
import type { VisitEvent, VisitOrder } from "../messages.js";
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
  readonly log: (line: string) => void;
}

export interface Client {
  obey(order: VisitOrder): void;
  /** The reason is for the log and for a terminal, and the farewell for a web page. */
  close(reason: string, farewell: string): void;
}

/** Registers a socket's client. `clientOf` makes it, given the function that sends events to its viewer. */
export type AddClient = (socket: Socket, clientOf: (tell: (event: VisitEvent) => void) => Client) => void;

export const labelOfSocket = ({ remoteAddress = "", remotePort }: Socket): string =>
  `${remoteAddress} port ${remotePort}`;

/** Counts and logs a visitor. Returns the function that does the same as they leave, however often it is called. */
export function admit({ sessions, log }: ServerContext, socket: Socket, how: string): (reason: string) => void {
  const [label, start, uncount] = [labelOfSocket(socket), performance.now(), sessions.add(socket.remoteAddress ?? "")];
  log(`${label} arrived ${how}; ${sessions.total} here`);
  let isHere = true;
  return (reason) => {
    uncount();
    const seconds = Math.round((performance.now() - start) / 1000);
    if (isHere) log(`${label} left after ${seconds} s (${printable(reason)}); ${sessions.total} here`);
    isHere = false;
  };
}

/** Output comes in several pieces, which would each be a system call and a TCP segment. */
export function corkUntilNextTick(socket: Socket): void {
  if (socket.writableCorked) return;
  socket.cork();
  process.nextTick(() => socket.uncork());
}
