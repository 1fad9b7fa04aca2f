// npm run bench:splats -- [MODEL | SPLATS[:DEGREE]]...
// How soon Gaussian splats open and how fast they turn, in a terminal of 200x50. A number stands for three made-up captures
// of that many splats, as trainers write them. The default is a million with all harmonics, then one and ten million with none.
// Frames take one sample a pixel, at the viewer's level of detail (auto) and with every splat (full). It needs GNU time.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Framebuffer, loadScene, openingOrbit, orbitCamera, Renderer } from "../../dist/index.js";
import { RASTTY } from "../support/paths.js";
import { seededRandom } from "../support/random.js";

const FRAMES = 36;
const ROWS_A_WRITE = 10_000;
const random = seededRandom(1);
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Each gives a splat's centre, and how far apart a million of them are there. Sizes follow that spacing, as in training. */
const CAPTURES = {
  /** A torus, whose near side hides the rest. */
  object() {
    const [around, across] = [2 * Math.PI * random(), 2 * Math.PI * random()];
    const reach = 3 + Math.cos(across);
    return [reach * Math.cos(around), reach * Math.sin(around), Math.sin(across), 0.011];
  },
  /** Rolling ground that thins out with distance, and hides little of itself. */
  ground() {
    const [around, far] = [2 * Math.PI * random(), Math.sqrt(1 / (1 - 0.9999 * random()) - 1)];
    const [x, z] = [far * Math.cos(around), far * Math.sin(around)];
    return [x, 0.1 * Math.sin(4 * x) * Math.sin(4 * z), z, 0.0018 * (1 + far * far)];
  },
  /** A cube that is filled evenly. */
  fog: () => [random(), random(), random(), 0.003],
};

function writeCapture(path, place, count, degree) {
  const numbered = (name, length) => Array.from({ length }, (_, index) => `${name}_${index}`);
  const rest = 3 * ((degree + 1) ** 2 - 1);
  const names = [
    ...["x", "y", "z", "nx", "ny", "nz", ...numbered("f_dc", 3), ...numbered("f_rest", rest)],
    ...["opacity", ...numbered("scale", 3), ...numbered("rot", 4)],
  ];
  const properties = names.map((name) => `property float ${name}\n`).join("");
  appendFileSync(path, `ply\nformat binary_little_endian 1.0\nelement vertex ${count}\n${properties}end_header\n`);
  for (let first = 0; first < count; first += ROWS_A_WRITE) {
    const values = new Float32Array(names.length * Math.min(ROWS_A_WRITE, count - first));
    for (let at = 0; at < values.length; ) {
      const [x, y, z, spacing] = place();
      const size = Math.log(spacing * Math.sqrt(1e6 / count)) + 0.5 * normal();
      for (const value of [x, y, z, 0, 0, 0, Math.sin(3 * x), Math.sin(5 * y), Math.sin(4 * z)]) values[at++] = value;
      for (let coefficient = 0; coefficient < rest; coefficient++) values[at++] = 0.2 * (random() - 0.5);
      for (const value of [2 * normal(), size, size - random(), size - 3 * random()]) values[at++] = value;
      for (let part = 0; part < 4; part++) values[at++] = random() - 0.5;
    }
    appendFileSync(path, new Uint8Array(values.buffer));
  }
}

/** The median of each measure, in milliseconds. */
function turn(renderer, scene, detail) {
  const picture = new Framebuffer(200, 100);
  const frames = Array.from({ length: FRAMES }, (_, frame) => {
    const camera = orbitCamera(openingOrbit(scene, { yaw: (2 * Math.PI * frame) / FRAMES, zoom: 1.3 }));
    const [start, before] = [performance.now(), process.cpuUsage()];
    renderer.render(scene, camera, picture, { aa: 1, detail });
    const { user, system } = process.cpuUsage(before);
    return { wall: performance.now() - start, cpu: (user + system) / 1000 };
  });
  const median = (key) => frames.map((frame) => frame[key]).sort((a, b) => a - b)[FRAMES >> 1];
  return { wall: median("wall"), cpu: median("cpu") };
}

async function measure(model) {
  const command = [process.execPath, RASTTY, "render", model, "-o", "-", "--size", "200x50", "--color", "truecolor"];
  const { status, stderr } = spawnSync("time", ["-f", "%e %U %S %M", ...command], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  const [seconds, user, system, kilobytes] = String(stderr).trim().split("\n").at(-1).split(" ").map(Number);
  const [scene, renderer] = [await loadScene(model), new Renderer()];
  const [moving, full] = [turn(renderer, scene, "auto"), turn(renderer, scene, "full")];
  renderer.dispose();
  return {
    "file MB": Math.round(statSync(model).size / 2 ** 20),
    "open s": seconds,
    "open CPU s": Number((user + system).toFixed(2)),
    "peak MB": Math.round(kilobytes / 1024),
    "fps, auto": Math.round(1000 / moving.wall),
    "CPU ms, auto": Math.round(moving.cpu),
    "fps, full": Math.round(1000 / full.wall),
    "CPU ms, full": Math.round(full.cpu),
  };
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
try {
  const results = {};
  for (const arg of process.argv.length > 2 ? process.argv.slice(2) : ["1000000", "1000000:0", "10000000:0"]) {
    const [count, degree = 3] = arg.split(":").map(Number);
    if (!(count > 0)) results[basename(arg)] = await measure(resolve(process.env.INIT_CWD ?? "", arg));
    for (const [name, place] of count > 0 ? Object.entries(CAPTURES) : []) {
      const path = join(folder, `${name}.ply`);
      writeCapture(path, place, count, degree);
      results[`${name}, ${count}, degree ${degree}`] = await measure(path);
      rmSync(path);
    }
  }
  console.table(results);
} finally {
  rmSync(folder, { recursive: true });
}
