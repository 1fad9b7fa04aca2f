// npm run bench:clouds -- [MODEL | POINTS[:shuffled]]...
// How soon a point cloud shows in the viewer, how fast it turns, and in how much memory, in a terminal of 200x50.
// A number stands for a made-up aerial survey of that many points, as a LAS file in the order that it was flown or in none.
// The default is ten and a hundred million, which needs 2.6 GB of disk.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readdirSync, readlinkSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lasHeader } from "../formats/las/samples.js";
import { RASTTY } from "../support/paths.js";
import { seededRandom } from "../support/random.js";
import { Session } from "./session.js";

const POINT_BYTES = 26;
const POINTS_A_WRITE = 100_000;
/** In millimetres. */
const SIDE = 2_000_000;
const FLIGHT_LINES = 4;
const TURNING_MS = 4000;
const random = seededRandom(1);

/** Hills with a lake, woods and a town: the height in millimetres, the class, and the colour. */
function surveyAt(x, y) {
  const hill = 60 * Math.sin(7 * x + 2 * y) * Math.cos(6 * y - x) + 15 * Math.sin(23 * x) * Math.sin(19 * y);
  if (hill < -35) return [-35_000, 9, 50, 90, 130];
  if (hill > 25 && random() < 0.6) return [1000 * (hill + 20 * random()), 5, 40, 80 + 40 * random(), 40];
  const isBuilding = Math.abs(hill) < 15 && (40 * x) % 1 < 0.5 && (40 * y) % 1 < 0.5;
  return isBuilding ? [30_000, 6, 190, 110, 90] : [1000 * hill, 2, 130 + hill, 145, 90];
}

function writeSurvey(path, count, isShuffled) {
  appendFileSync(path, lasHeader(count, { format: 2, scale: 0.001, offset: [636_000, 4_850_000, 400] }));
  const sweep = Math.round(Math.sqrt(count) / FLIGHT_LINES);
  for (let first = 0; first < count; first += POINTS_A_WRITE) {
    const view = new DataView(new ArrayBuffer(POINT_BYTES * Math.min(POINTS_A_WRITE, count - first)));
    for (let at = 0, point = first; at < view.byteLength; at += POINT_BYTES, point++) {
      const flown = (FLIGHT_LINES * point) / count;
      const x = isShuffled ? random() : (Math.floor(flown) + ((point % sweep) + random()) / sweep) / FLIGHT_LINES;
      const y = isShuffled ? random() : flown % 1;
      const [z, kind, red, green, blue] = surveyAt(x, y);
      view.setInt32(at, x * SIDE, true);
      view.setInt32(at + 4, y * SIDE, true);
      view.setInt32(at + 8, z, true);
      view.setUint16(at + 12, 100 * green, true);
      view.setUint8(at + 15, kind);
      view.setUint16(at + 20, 256 * red, true);
      view.setUint16(at + 22, 256 * green, true);
      view.setUint16(at + 24, 256 * blue, true);
    }
    appendFileSync(path, view);
  }
}

/** The viewer holds a large file open for as long as it is reading it. */
function isReading({ pty }, model) {
  const target = (descriptor) => {
    try {
      return readlinkSync(`/proc/${pty.pid}/fd/${descriptor}`);
    } catch {
      return undefined;
    }
  };
  return readdirSync(`/proc/${pty.pid}/fd`).some((descriptor) => target(descriptor) === model);
}

async function measure(model) {
  const command = [process.execPath, RASTTY, "info", model];
  const { status, stderr } = spawnSync("time", ["-f", "%e %U %S", ...command], { stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [seconds, user, system] = String(stderr).trim().split("\n").at(-1).split(" ").map(Number);

  const session = new Session([RASTTY, model, "--spin", "30"]);
  await session.pictureOf(10_000);
  const shown = { ms: performance.now() - session.startedAt, cpuMs: session.cpuMs, frames: session.frames };
  while (isReading(session, model)) await sleep(50);
  const readingMs = performance.now() - session.startedAt;
  const readingFrames = session.frames - shown.frames;
  await sleep(1000);
  const turning = await session.during(TURNING_MS);
  const peak = session.peakMegabytes;
  await session.quit();
  return {
    "file MB": Math.round(statSync(model).size / 2 ** 20),
    "open s": seconds,
    "open CPU s": Number((user + system).toFixed(2)),
    "shown s": Number((shown.ms / 1000).toFixed(2)),
    "shown CPU s": Number((shown.cpuMs / 1000).toFixed(2)),
    "all in s": Number((readingMs / 1000).toFixed(1)),
    "fps meanwhile": Math.round((1000 * readingFrames) / (readingMs - shown.ms)),
    fps: Math.round(turning.frames / turning.seconds),
    "CPU ms a frame": Math.round(turning.cpuMs / turning.frames),
    "peak MB": peak,
  };
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
try {
  const results = {};
  for (const arg of process.argv.length > 2 ? process.argv.slice(2) : ["10000000", "100000000"]) {
    const [count, order] = arg.split(":");
    const isMadeUp = Number(count) > 0;
    const path = isMadeUp ? join(folder, "survey.las") : resolve(process.env.INIT_CWD ?? "", arg);
    if (isMadeUp) writeSurvey(path, Number(count), order === "shuffled");
    results[basename(arg)] = await measure(path);
    if (isMadeUp) rmSync(path);
  }
  console.table(results);
} finally {
  rmSync(folder, { recursive: true });
}
