// A crowd on one server, and how long one visitor's keys hold up another:
//   npm run bench:visitors -- [VISITORS] [SECONDS] [TRIANGLES] [POINTS]
// With 0 visitors, only the keys are tried, and with 0 triangles only the crowd.
// The clients run on the same machine and take part of it. Build first.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MODES } from "../../src/render/options.js";
import { startServer, visit } from "../hosts/ssh/clients.js";
import { click, mouse } from "../viewer/screen.js";
import { cloudPly, meshPly } from "./large-models.js";

const [count = 100, seconds = 10, triangles = 2e6, points = 10e6] = process.argv.slice(2).map(Number);
const WARM_UP_MS = 3000;
const AFTER_KEY_MS = 1500;

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const serve = (...args) => startServer([...args, "--host-key", path.join(folder, "key")]);

/** The milliseconds of CPU time that a process, and its main thread alone, have used. Only Linux tells. */
function cpuTimes(pid) {
  return [`/proc/${pid}/stat`, `/proc/${pid}/task/${pid}/stat`].map((file) => {
    const [user, system] = existsSync(file) ? readFileSync(file, "utf8").split(") ")[1].split(" ").slice(11) : [];
    return 10 * (Number(user) + Number(system));
  });
}

async function timeCrowd() {
  const server = await serve("cube", "--max-sessions", `${count + 1}`);
  const megabytes = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${server.child.pid}`])) / 1024);
  const crowd = [];
  while (crowd.length < count) crowd.push(await visit(server.port));

  /** Measures the crowd while one more visitor does something. */
  async function beside(company, options, act) {
    const extra = options && (await visit(server.port, options));
    const timer = extra && act(extra.channel);
    await sleep(WARM_UP_MS);
    const before = crowd.map(({ frames }) => frames);
    const cpuBefore = cpuTimes(server.child.pid);
    await sleep(1000 * seconds);
    const rates = crowd.map(({ frames }, index) => (frames - before[index]) / seconds).sort((a, b) => a - b);
    const frames = seconds * rates.reduce((sum, rate) => sum + rate);
    const [all, main] = cpuTimes(server.child.pid).map((ms, at) => +((ms - cpuBefore[at]) / frames).toFixed(2));
    clearInterval(timer);
    extra?.client.destroy();
    return {
      company,
      "median frames a second": +rates[count >> 1].toFixed(1),
      slowest: +rates[0].toFixed(1),
      "CPU ms a frame": all,
      "on the main thread": main,
      "server MB": megabytes(),
    };
  }

  const toRaytrace = "m".repeat(MODES.indexOf("raytrace"));
  const table = [
    await beside("none"),
    await beside("ray traces at 400x120", { cols: 400, rows: 120 }, (channel) => void channel.write(toRaytrace)),
    await beside("floods keys", {}, (channel) =>
      setInterval(() => channel.writableLength === 0 && channel.write("\x1b[C".repeat(10_000)), 10),
    ),
    await beside("stops reading", { cols: 400, rows: 120, answers: false }, (channel) => void channel.pause()),
  ];
  for (const { client } of crowd) client.destroy();
  server.child.kill();
  console.log(
    `${count} visitors watching the cube at 80x24 in truecolor, for ${seconds} s beside each kind of company`,
  );
  console.table(table);
}

/** Each is typed, left for a while, and then undone. */
const TRIALS = [
  ["Tab to it", "\t", ""],
  ["v: height", "v", ""],
  ["v: a property", "v", "v"],
  ["x", "x", "x"],
  ["i", "i", "\x1b"],
  ["P", "P", "P"],
  ["E", "E", "E"],
  ["c", "c", "ccc"],
  ["double click", click([40, 12]).repeat(2), "r"],
  ["wheel", mouse(64, [40, 12]), "r"],
  ["measure", `e${click([40, 12])}${click([44, 13])}`, "e "],
  ...MODES.map((_, step) => [`m ${step + 1} times`, "m", ""]),
];

/** For each trial, the longest time between two frames of a visitor who watches the cube. */
async function timeKeys(name, bytes) {
  const file = path.join(folder, name);
  writeFileSync(file, bytes);
  const server = await serve("cube", file);
  const [watcher, actor] = [await visit(server.port), await visit(server.port)];
  let [lastFrame, longest] = [0, 0];
  watcher.channel.on("data", () => {
    longest = Math.max(longest, performance.now() - lastFrame);
    lastFrame = performance.now();
  });
  await sleep(WARM_UP_MS);
  const waits = [];
  for (const [, keys, undoing] of TRIALS) {
    longest = 0;
    for (const typed of undoing ? [keys, undoing] : [keys]) {
      actor.channel.write(typed);
      await sleep(typed === keys ? AFTER_KEY_MS : AFTER_KEY_MS / 5);
      // A server that is stuck has sent nothing to time yet.
      for (const seen = watcher.frames; watcher.frames === seen; ) await sleep(5);
    }
    waits.push(Math.round(longest));
  }
  for (const { client } of [watcher, actor]) client.destroy();
  server.child.kill();
  return waits;
}

if (count > 0) await timeCrowd();
if (triangles > 0) await timeTrials();
rmSync(folder, { recursive: true });

async function timeTrials() {
  const [onMesh, onCloud] = [
    await timeKeys("mesh.ply", meshPly(triangles)),
    await timeKeys("cloud.ply", cloudPly(points)),
  ];
  console.log(
    "The longest ms between a visitor's frames, normally 33, while another uses a large model. The limit is 250.",
  );
  console.table(
    Object.fromEntries(
      TRIALS.map(([trial], at) => [
        trial,
        { [`${triangles} triangles`]: onMesh[at], [`${points} points`]: onCloud[at] },
      ]),
    ),
  );
}
