// How a spinning model feels over a slow link: npm run bench:link -- INPUT [SECONDS] [KBIT_PER_SECOND] [ROUND_TRIP_MS]
// OpenSSH's client runs in a pseudo-terminal joined to an emulator. Build first.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import ssh2 from "ssh2";
import { sshArguments, startServer } from "../hosts/ssh/clients.js";
import { RASTTY } from "../support/paths.js";

const [input, seconds = 65, kilobits = 1000, roundTrip = 100] = process.argv.slice(2);
const [cols, rows] = [200, 50];
const SEGMENT = 1448;

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/** Carries bytes one way at the link's speed and delay, through a queue without limit, as the worst links do. */
function throttle(from, to, tally) {
  const queue = [];
  let freeAt = 0;
  const timer = setInterval(() => {
    while (queue[0]?.dueAt <= performance.now()) to.write(queue.shift().segment);
  }, 1);
  from
    .setNoDelay()
    .on("error", () => {})
    .on("close", () => clearInterval(timer));
  from.on("data", (data) => {
    tally(data.length);
    for (let at = 0; at < data.length; at += SEGMENT) {
      const segment = data.subarray(at, at + SEGMENT);
      freeAt = Math.max(freeAt, performance.now()) + (8 * segment.length) / kilobits;
      queue.push({ segment, dueAt: freeAt + roundTrip / 2 });
    }
  });
}

/** What sshd does for someone who logs in and runs rastty: a pseudo-terminal, with no compression. */
function loginServer() {
  return new ssh2.Server({ hostKeys: [ssh2.utils.generateKeyPairSync("ed25519").private] }, (client) => {
    client.setNoDelay(true);
    client.on("error", () => {}).on("authentication", (context) => context.accept());
    client.on("session", (accept) => {
      accept()
        .on("pty", (accept) => accept())
        .on("shell", (accept) => {
          const channel = accept();
          const env = { TERM: "xterm-256color", LANG: "C.UTF-8" };
          const viewer = spawn(process.execPath, [RASTTY, input, "--color", "truecolor"], {
            cols,
            rows,
            env,
            encoding: null,
          });
          viewer.onData((data) => channel.write(data));
          channel.on("data", (data) => viewer.write(data));
          client.on("close", () => viewer.kill());
        });
    });
  });
}

async function measure(way, port) {
  let [bytes, frames] = [0, 0];
  const proxy = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    throttle(near, far, () => {});
    throttle(far, near, (count) => (bytes += count));
    near.on("close", () => far.destroy());
  });
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
  const ssh = spawn("ssh", sshArguments(await listen(proxy)), { name: "xterm-256color", cols, rows, encoding: null });
  ssh.onData((data) => terminal.write(data));
  terminal.onData((reply) => ssh.write(reply));
  terminal.parser.registerCsiHandler({ prefix: "?", final: "l" }, ([mode]) => {
    if (mode === 2026) frames++;
    return false;
  });
  const shows = async (mode) => {
    while (
      !terminal.buffer.active
        .getLine(rows - 1)
        .translateToString()
        .includes(mode)
    )
      await sleep(2);
  };

  await shows("phong");
  [bytes, frames] = [0, 0];
  const start = performance.now();
  const lags = [];
  while (performance.now() - start < 1000 * seconds) {
    // An uneven pause, so that keys fall at every point between two frames.
    await sleep(600 + ((lags.length * 37) % 200));
    const [key, mode] = lags.length % 2 ? ["M", "phong"] : ["m", "gouraud"];
    const pressedAt = performance.now();
    ssh.write(key);
    await shows(mode);
    lags.push(Math.round(performance.now() - pressedAt));
  }
  const elapsed = (performance.now() - start) / 1000;
  ssh.kill();
  proxy.close();
  return {
    way,
    "frames a second": +(frames / elapsed).toFixed(1),
    "kbit/s": Math.round((8 * bytes) / 1000 / elapsed),
    "median key ms": lags.toSorted((a, b) => a - b)[lags.length >> 1],
    "worst key ms": Math.max(...lags),
    "last key ms": lags.at(-1),
  };
}

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const served = await startServer([input, "--color", "truecolor", "--host-key", path.join(folder, "key")]);
const table = [await measure("rastty serve", served.port)];
served.child.kill();
const login = loginServer();
table.push(await measure("logged in", await listen(login)));
login.close();
rmSync(folder, { recursive: true });
console.log(`${path.basename(input)} at ${cols}x${rows}, ${kilobits} kbit/s, ${roundTrip} ms round trip, ${seconds} s`);
console.table(table);
