// `serve --web`: one page and its socket, both at an address that holds a secret code.

import { createHash, timingSafeEqual } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { WebSocketServer } from "ws";
import type { ServerContext } from "../ssh/transport/client.js";
import { Browser } from "./browser.js";
import { MAX_MESSAGE_BYTES } from "./protocol.js";

export interface WebOptions {
  readonly port: number;
  readonly code: string;
}

const sha256 = (text: string): Buffer => createHash("sha256").update(text).digest();

/** The page may run its own script and style, open a socket to where it came from, and nothing else. */
function headersFor(html: string): Record<string, string> {
  const hashOf = (tag: string): string =>
    `'sha256-${sha256(html.slice(html.indexOf(`<${tag}>`) + tag.length + 2, html.lastIndexOf(`</${tag}>`))).toString("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf("script")}`,
    `style-src ${hashOf("style")}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": policy.join("; "),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    Connection: "close",
  };
}

/** A browser names the page that opens a socket. Other programs need not, and they too must have the code. */
function isSameOrigin({ headers: { origin, host } }: IncomingMessage): boolean {
  return origin === undefined || (URL.canParse(origin) && new URL(origin).host === host?.toLowerCase());
}

/** It is not listening yet. */
export function createWebServer(code: string, context: ServerContext): Server {
  const html = readFileSync(createRequire(import.meta.url).resolve("#dist/page.html"), "utf8");
  const [headers, digest] = [headersFor(html), sha256(`/${code}`)];
  // A phone may give the code a capital letter.
  const hasCode = ({ url = "" }: IncomingMessage): boolean =>
    timingSafeEqual(sha256(url.replace(/\/?(\?.*)?$/, "").toLowerCase()), digest);
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });
  const browsers = new WeakMap<Socket, Browser>();

  const server = createServer((request, response) => {
    if (hasCode(request) && request.method === "GET") response.writeHead(200, headers).end(html);
    else response.writeHead(404, { Connection: "close" }).end();
  });
  server.on("connection", (socket) => browsers.set(socket, new Browser(socket, context)));
  server.on("upgrade", (request, socket: Socket, head) => {
    socket.on("error", () => {});
    const status = !hasCode(request) ? "404 Not Found" : isSameOrigin(request) ? undefined : "403 Forbidden";
    if (status) return void socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    const query = new URLSearchParams(request.url?.split("?")[1]);
    sockets.handleUpgrade(request, socket, head, (page) => browsers.get(socket)?.open(page, query));
  });
  return server;
}
