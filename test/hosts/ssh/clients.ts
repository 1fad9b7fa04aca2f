import { spawn } from "node:child_process";
import { once } from "node:events";
import ssh2 from "ssh2";
import { RASTTY } from "../../support/paths.js";

/** A Radiance picture of two by one pixels. */
export const SKY = Buffer.from(
  `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n${"\x80\x80\x80\x81".repeat(2)}`,
  "latin1",
);

/** Starts the built `rastty serve` on a free loopback port. */
export async function startServer(args, options = {}) {
  const child = spawn(process.execPath, [RASTTY, "serve", "--port", "0", ...args], options);
  const server = { child, output: "", port: 0, exited: once(child, "close").then(([status]) => status) };
  await new Promise<void>((resolve, reject) => {
    const collect = (data) => {
      server.output += data;
      server.port ||= Number(/ssh -p (\d+) [\s\S]*Host key/.exec(server.output)?.[1] ?? 0);
      if (server.port) resolve();
    };
    child.stdout.on("data", collect);
    child.stderr.on("data", collect);
    server.exited.then(() => reject(new Error(`the server ended: ${server.output}`)));
  });
  return server;
}

/** Arguments for OpenSSH's client that keep it from the user's own configuration, keys and known hosts. */
export function sshArguments(port, ...more) {
  const options = [
    "StrictHostKeyChecking=no",
    "UserKnownHostsFile=/dev/null",
    "BatchMode=yes",
    "IdentityAgent=none",
    "IdentitiesOnly=yes",
    "IdentityFile=none",
    "LogLevel=ERROR",
    `Port=${port}`,
  ];
  return ["-F", "none", ...more, ...options.flatMap((option) => ["-o", option]), "127.0.0.1"];
}

/** Logs in with the ssh2 library. */
export async function logIn(port, config = {}) {
  const client = new ssh2.Client();
  const ready = once(client, "ready");
  client
    .on("error", () => {})
    .connect({ host: "127.0.0.1", port, username: "visitor", readyTimeout: 60_000, ...config });
  await ready;
  client.setNoDelay(true);
  return client;
}

/** A light visitor, whose terminal only counts frames and answers the queries that pace them. */
export async function visit(port, { cols = 80, rows = 24, term = "xterm-256color", answers = true, ...config } = {}) {
  const client = await logIn(port, config);
  const channel = await new Promise((resolve, reject) => {
    client.shell({ cols, rows, term }, { env: { COLORTERM: "truecolor" } }, (error, opened) =>
      error ? reject(error) : resolve(opened),
    );
  });
  const visitor = { client, channel, frames: 0, bytes: 0, closed: once(channel, "close") };
  let carried = "";
  channel.on("data", (data) => {
    const text = carried + data.toString("latin1");
    carried = text.slice(-3);
    visitor.bytes += data.length;
    const queries = text.split("\x1b[5n").length - 1;
    if (data.includes("\x1b[?2026l")) visitor.frames++;
    const replies =
      "\x1b[0n".repeat(queries) + (text.includes("\x1b[c", text.length - data.length - 2) ? "\x1b[?62c" : "");
    if (answers && replies && channel.writable) channel.write(replies);
  });
  return visitor;
}
