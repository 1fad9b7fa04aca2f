// For the benchmarks of the commands that inspect a model.
import { spawnSync } from "node:child_process";
import { RASTTY } from "../support/paths.js";

/** A ring with `sides` facets round its section, and a bump of this height. */
export function ringStl(triangles: number, sides: number, bump: number): Buffer {
  const rings = Math.round(triangles / 2 / sides);
  const points = Array.from({ length: rings * sides }, (_, at) => {
    const [around, across] = [Math.floor(at / sides) / rings, (at % sides) / sides].map((turn) => 2 * Math.PI * turn);
    const radius = 10 + bump * Math.exp(-8 * (around - 3) ** 2);
    const reach = 30 + radius * Math.cos(across);
    return [reach * Math.cos(around), reach * Math.sin(around), radius * Math.sin(across)];
  });
  const bytes = Buffer.alloc(84 + 100 * points.length);
  bytes.writeUInt32LE(2 * points.length, 80);
  for (let quad = 0; quad < points.length; quad++) {
    for (const [corner, step] of [0, 1, 3, 0, 3, 2].entries()) {
      const [ring, side] = [(Math.floor(quad / sides) + (step & 1)) % rings, (quad + (step >> 1)) % sides];
      const at = 96 + 100 * quad + 12 * corner + (corner > 2 ? 14 : 0);
      for (let axis = 0; axis < 3; axis++) bytes.writeFloatLE(points[ring * sides + side][axis], at + 4 * axis);
    }
  }
  return bytes;
}

const REPORT = `data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))`;

/** Runs a command with `--json`. */
export function costOf(line: string, cwd: string) {
  const start = performance.now();
  const args = ["--import", REPORT, RASTTY, ...line.split(" "), "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  const seconds = Number(((performance.now() - start) / 1e3).toFixed(2));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1));
  const cpuSeconds = Number(((userCPUTime + systemCPUTime) / 1e6).toFixed(2));
  return { seconds, cpuSeconds, megabytes: Math.round(maxRSS / 1024), report: JSON.parse(stdout) };
}
