import type { MessagePort, Worker } from "node:worker_threads";
import type { EnvironmentVariables } from "../../terminal/color-depth.js";

export interface Window {
  readonly columns: number;
  readonly rows: number;
}

export interface Ports {
  readonly ssh: number;
  readonly web?: number;
}

/** From a visitor's channel to their viewer. */
export type VisitEvent =
  | { readonly type: "arrive"; readonly window: Window; readonly environment: EnvironmentVariables }
  /** With `awaitsMore`, no further input comes until it is asked for. */
  | { readonly type: "input"; readonly bytes: Uint8Array; readonly awaitsMore: boolean }
  | { readonly type: "resize"; readonly window: Window }
  | { readonly type: "flow"; readonly isBlocked: boolean }
  /** The visitor is to be disconnected, and told why. */
  | { readonly type: "dismiss"; readonly reason: string }
  /** The visitor has gone. */
  | { readonly type: "drop" };

/** From a viewer to its visitor's channel. */
export type VisitOrder =
  | { readonly type: "output"; readonly bytes: Uint8Array }
  | { readonly type: "more" }
  | { readonly type: "finish"; readonly status: number; readonly reason: string };

export type FromTransport =
  | (VisitEvent & { readonly id: number })
  | { readonly type: "listening"; readonly ports: Ports }
  | { readonly type: "receipt" }
  /** The line is safe to print. */
  | { readonly type: "log"; readonly line: string };

export type ToTransport =
  | (VisitOrder & { readonly id: number })
  /** It is sent back once all that came before it has been dealt with. */
  | { readonly type: "receipt" }
  | { readonly type: "close" };

/** Joins one end of a port, and returns a function that sends. Messages travel in batches, which costs less. */
export function correspond<Received, Sent>(
  port: MessagePort | Worker,
  receive: (message: Received) => void,
): (message: Sent) => void {
  const batch: Sent[] = [];
  port.on("message", (messages: Received[]) => messages.forEach(receive));
  return (message) => {
    if (batch.push(message) === 1) setImmediate(() => port.postMessage(batch.splice(0)));
  };
}
