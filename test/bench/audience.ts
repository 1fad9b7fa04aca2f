// A presentation to a crowd: npm run bench:audience -- [FOLLOWERS] [SECONDS]
// The targets: 1,000 followers of the cube in 20 window sizes, half of them browsers, each get 20 frames a second from two
// cores within 600 MB, though one more has stopped reading; and the presenter's
// key shows over a 1 Mbit/s, 100 ms link within 300 ms. The clients run on the same machine. Linux only; build first.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import { sshArguments, visit } from "../hosts/ssh/clients.js";
import { browse } from "../hosts/web/clients.js";
import { RASTTY } from "../support/paths.js";
import { onEmulator, slowLinkTo } from "./slow-link.js";

const [count = 1000, seconds = 10] = process.argv.slice(2).map(Number);
const WARM_UP_MS = 3000;
const JOINING_AT_ONCE = 25;
const MS_PER_TICK = 10;
/** In OpenSSH's order, so that the server does the work that it would for a real audience. */
const algorithms = {
  cipher: ["chacha20-poly1305@openssh.com", "aes128-ctr", "aes128-gcm@openssh.com"],
  compress: ["none", "zlib@openssh.com"],
};

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const window = { name: "xterm-256color", cols: 80, rows: 24, encoding: null };
const args = [
  "serve",
  "cube",
  "--present",
  "--max-sessions",
  "2000",
  "--web",
  "0",
  "--port",
  "0",
  "--color",
  "truecolor",
  "--host-key",
  path.join(folder, "key"),
];
const presenter = onEmulator(spawn(process.execPath, [RASTTY, ...args], window));
const joinScreen = [...Array(window.rows).keys()];
const port = Number((await presenter.shows(/ssh -p (\d+)/, joinScreen))[1]);
const [url] = await presenter.shows(/http:\/\/[\d.:]+\/\w{10}/, joinScreen);

// Any key leaves the join screen.
presenter.pty.write("\r");
const about = (file) => readFileSync(`/proc/${presenter.pty.pid}/${file}`, "utf8");
function cpuMs() {
  const [user, system] = about("stat").split(") ")[1].split(" ").slice(11).map(Number);
  const own = process.cpuUsage();
  return { server: MS_PER_TICK * (user + system), clients: (own.user + own.system) / 1000 };
}

/** Terminals as they open by default, or a little dragged; and what phones, tablets and laptops have room for. */
const TERMINALS = ["80x24", "80x25", "81x26", "87x24", "100x30", "105x31", "120x30", "122x32", "120x36", "128x38"];
const BROWSERS = ["40x33", "40x34", "40x35", "40x36", "40x38", "80x18", "80x19", "80x49", "120x33", "120x35"];
function join(index: number) {
  const [cols, rows] = (index % 2 ? BROWSERS : TERMINALS)[(index >> 1) % 10].split("x").map(Number);
  return index % 2 ? browse(url, `${cols}x${rows}`) : visit(port, { algorithms, cols, rows });
}

const crowd = [];
while (crowd.length < count) {
  const length = Math.min(JOINING_AT_ONCE, count - crowd.length);
  crowd.push(...(await Promise.all(Array.from({ length }, (_, at) => join(crowd.length + at)))));
}
const link = await slowLinkTo(port, { kilobits: 1000, roundTrip: 100 });
const far = onEmulator(spawn("ssh", sshArguments(link.port), window));
await far.shows(/following/);
const stalled = await browse(url, "80x24");
await sleep(WARM_UP_MS);
stalled.page.pause();
for (const each of crowd) each.onlyCounts = true;

const before = { frames: crowd.map(({ frames }) => frames), cpu: cpuMs(), time: performance.now() };
[far.frames, link.bytes] = [0, 0];
const lags = [];
while (performance.now() - before.time < 1000 * seconds) {
  // An uneven pause, so that keys fall at every point between two frames.
  await sleep(400 + ((lags.length * 37) % 200));
  const [key, mode] = lags.length % 2 ? ["M", /phong/] : ["m", /gouraud/];
  const pressedAt = performance.now();
  presenter.pty.write(key);
  await far.shows(mode);
  lags.push(Math.round(performance.now() - pressedAt));
}
const elapsed = (performance.now() - before.time) / 1000;
const rates = crowd.map(({ frames }, at) => (frames - before.frames[at]) / elapsed).sort((a, b) => a - b);
const [cpu, frames] = [cpuMs(), elapsed * rates.reduce((sum, rate) => sum + rate)];
console.log(
  `${count} followers of the cube in 20 sizes, half of them browsers, and one on a slow link, for ${seconds} s`,
);
console.table({
  "frames a second, median": +rates[count >> 1].toFixed(1),
  "frames a second, slowest": +rates[0].toFixed(1),
  "server's CPU µs for each frame sent": Math.round((1000 * (cpu.server - before.cpu.server)) / frames),
  "clients' CPU µs for each frame": Math.round((1000 * (cpu.clients - before.cpu.clients)) / frames),
  "server's peak MB": Math.round(Number(/VmHWM:\s*(\d+)/.exec(about("status"))[1]) / 1024),
  "slow link: frames a second": +(far.frames / elapsed).toFixed(1),
  "slow link: kbit/s": Math.round((8 * link.bytes) / 1000 / elapsed),
  "slow link: median key ms": lags.toSorted((a, b) => a - b)[lags.length >> 1],
  "slow link: worst key ms": Math.max(...lags),
});
for (const { client, page } of [...crowd, stalled]) client?.destroy() ?? page.terminate();
far.pty.kill();
link.close();
presenter.pty.write("\x03");
rmSync(folder, { recursive: true });
