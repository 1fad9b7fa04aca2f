// How a spinning model feels over a slow link: npm run bench:link -- INPUT [SECONDS] [KBIT_PER_SECOND] [ROUND_TRIP_MS]
// OpenSSH's client runs in a pseudo-terminal joined to an emulator. Build first.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import ssh2 from "ssh2";
import { sshArguments, startServer } from "../hosts/ssh/clients.js";
import { RASTTY } from "../support/paths.js";
import { listen, onEmulator, slowLinkTo } from "./slow-link.js";

const [input, seconds = 65, kilobits = 1000, roundTrip = 100] = process.argv.slice(2);
const [cols, rows] = [200, 50];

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
  const link = await slowLinkTo(port, { kilobits, roundTrip });
  const ssh = spawn("ssh", sshArguments(link.port), { name: "xterm-256color", cols, rows, encoding: null });
  const screen = onEmulator(ssh);
  await screen.shows(/phong/);
  [link.bytes, screen.frames] = [0, 0];
  const start = performance.now();
  const lags = [];
  while (performance.now() - start < 1000 * seconds) {
    // An uneven pause, so that keys fall at every point between two frames.
    await sleep(600 + ((lags.length * 37) % 200));
    const [key, mode] = lags.length % 2 ? ["M", /phong/] : ["m", /gouraud/];
    const pressedAt = performance.now();
    ssh.write(key);
    await screen.shows(mode);
    lags.push(Math.round(performance.now() - pressedAt));
  }
  const elapsed = (performance.now() - start) / 1000;
  ssh.kill();
  link.close();
  return {
    way,
    "frames a second": +(screen.frames / elapsed).toFixed(1),
    "kbit/s": Math.round((8 * link.bytes) / 1000 / elapsed),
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
