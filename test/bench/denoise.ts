// What denoising costs, counted in paths a pixel: the filter, and keeping its guides over 64 paths. It should be under 8.
// npm run bench:denoise -- [MODEL...]
import { basename } from "node:path";
import { Film, Framebuffer, loadScene, openingOrbit, orbitCamera, Renderer } from "../../dist/index.js";

const [WIDTH, HEIGHT] = [160, 120];
const PATHS = 64;
const RUNS = 3;

function leastCpuMs(work: () => void): number {
  const times = Array.from({ length: RUNS }, () => {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

const renderer = new Renderer();
const picture = new Framebuffer(WIDTH, HEIGHT);
const rows: Record<string, object> = {};
for (const path of process.argv.length > 2 ? process.argv.slice(2) : ["cube", "showroom"]) {
  const scene = await loadScene(path);
  const camera = orbitCamera(openingOrbit(scene));
  const time = (options) =>
    leastCpuMs(() => renderer.render(scene, camera, picture, { mode: "pathtrace", threads: 1, ...options }));
  const film = new Film(WIDTH, HEIGHT);
  const plain = time({ samples: PATHS, denoise: false });
  const guided = time({ samples: PATHS, film, rows: [0, HEIGHT] });
  const filter = time({ samples: 0, film });
  rows[basename(path)] = {
    "ms a plain path": Number((plain / PATHS).toFixed(1)),
    "ms a guided path": Number((guided / PATHS).toFixed(1)),
    "ms to filter": Number(filter.toFixed(1)),
    "all, in paths": Number(((PATHS * (guided + filter - plain)) / plain).toFixed(1)),
    "filter, in paths": Number(((PATHS * filter) / plain).toFixed(1)),
  };
}
console.table(rows);
renderer.dispose();
