// npm run bench:distance -- [POINTS...]
// The time of `rastty diff` on two clouds, from start to end. A million points each should take under 3 s, and time that
// is linear in the points grows four times from the first size to the second.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { RASTTY } from "../support/paths.js";
import { seededRandom } from "../support/random.js";

const random = seededRandom(1);

/** Points in no order on a ball, each up to `noise` off it. */
function ballPly(count: number, radius: number, noise: number): Buffer {
  const points = new Float32Array(3 * count);
  for (let at = 0; at < count; at++) {
    const [z, around, reach] = [2 * random() - 1, 2 * Math.PI * random(), radius + noise * (2 * random() - 1)];
    const across = reach * Math.sqrt(1 - z * z);
    points.set([across * Math.cos(around), across * Math.sin(around), reach * z], 3 * at);
  }
  const properties = [..."xyz"].map((axis) => `property float ${axis}\n`).join("");
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]);
}

const RUNS = ["noisy.ply --json", "larger.ply --json", "noisy.ply -o heat.png"];
const REPORT = `data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))`;

const cwd = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const rows = (process.argv.length > 2 ? process.argv.slice(2).map(Number) : [250_000, 1e6]).flatMap((points) => {
  writeFileSync(path.join(cwd, "truth.ply"), ballPly(points, 1, 0));
  writeFileSync(path.join(cwd, "noisy.ply"), ballPly(points, 1, 0.02));
  writeFileSync(path.join(cwd, "larger.ply"), ballPly(points, 1.25, 0));
  return RUNS.map((line) => {
    const start = performance.now();
    const args = ["--import", REPORT, RASTTY, "diff", "truth.ply", ...line.split(" ")];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) as string);
    const [seconds, cpu] = [(performance.now() - start) / 1e3, (userCPUTime + systemCPUTime) / 1e6];
    return { points, against: line, seconds: +seconds.toFixed(2), cpu: +cpu.toFixed(2), MB: Math.round(maxRSS / 1024) };
  });
});
rmSync(cwd, { recursive: true });
console.table(rows);
