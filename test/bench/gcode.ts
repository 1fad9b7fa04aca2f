// npm run bench:gcode -- [MEGABYTES]
// How soon a large print shows at 200x50 cells, and how fast it turns once its simpler levels are built.
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT } from "../support/paths.js";

const MEGABYTES = Number(process.argv[2] ?? 100);
const FRAMES = 60;
const LAYER_BYTES = 135_000;

/** A fluted vase with three walls and wavy infill, in moves as short as a slicer makes for a curved model. */
function writePrint(path) {
  const file = openSync(path, "w");
  const layers = Math.round((MEGABYTES * 1e6) / LAYER_BYTES);
  const to = (x, y) => `G1 X${(110 + x).toFixed(3)} Y${(110 + y).toFixed(3)}`;
  const pathOf = (count, pointAt) =>
    Array.from({ length: count + 1 }, (_, at) => to(...pointAt(at / count)) + (at ? " E.01873" : " F9000"));
  let size = writeSync(file, "G21\nG90\nM83\n");
  for (let layer = 1; layer <= layers; layer++) {
    const radius = 45 + 15 * Math.sin((5 * layer) / layers);
    const wall = (inset) =>
      pathOf(800, (along) => {
        const angle = 2 * Math.PI * along;
        const reach = radius + 4 * Math.sin(9 * angle + layer / 60) - inset;
        return [reach * Math.cos(angle), reach * Math.sin(angle)];
      });
    const infill = Array.from({ length: 20 }, (_, row) => {
      const across = ((row - 9.5) / 10) * (radius - 7);
      const half = Math.sqrt((radius - 6) ** 2 - across ** 2);
      return pathOf(113, (along) => [(2 * along - 1) * half, across + Math.sin(40 * along + layer / 8)]);
    });
    const lines = [
      [";LAYER_CHANGE", `G1 Z${(0.2 * layer).toFixed(1)}`, ";TYPE:Perimeter", wall(0.9), wall(0.45)],
      [";TYPE:External perimeter", wall(0), ";TYPE:Internal infill", infill],
    ];
    size += writeSync(file, `${lines.flat(3).join("\n")}\n`);
  }
  closeSync(file);
  return size;
}

async function timed(work) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  return { result, wall: performance.now() - start, cpu: (user + system) / 1000 };
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
try {
  const path = join(folder, "print.gcode");
  const size = writePrint(path);
  const { Framebuffer, Renderer, loadScene, openingOrbit, orbitCamera } = await import(
    pathToFileURL(join(PROJECT, "dist/index.js")).href
  );
  const [renderer, target] = [new Renderer(), new Framebuffer(200, 100)];
  const read = await timed(() => loadScene(path));
  const scene = read.result;
  const cameraAt = (yaw) => orbitCamera(openingOrbit(scene, { yaw }));
  const first = await timed(() => renderer.draw(scene, cameraAt(0.5), target, { detail: "auto" }));
  const levels = await timed(() => renderer.prepareDetail(scene));
  const turn = (detail, frames) =>
    timed(() => {
      for (let frame = 0; frame < frames; frame++) renderer.render(scene, cameraAt(frame / 10), target, { detail });
    }).then(({ wall, cpu }) => ({ wall: wall / frames, cpu: cpu / frames }));
  await turn("auto", 3);
  const rows = {
    read,
    "prepare and draw": first,
    "until it shows": { wall: read.wall + first.wall, cpu: read.cpu + first.cpu },
    "build levels": levels,
    "a frame": await turn("auto", FRAMES),
    "a frame of every line": await turn("full", 5),
    "beads at 800x600": await timed(() => renderer.render(scene, cameraAt(0.5), new Framebuffer(800, 600))),
  };
  console.log(`${(size / 1e6).toFixed(0)} MB, ${scene.objects[0].mesh.count.toLocaleString("en")} lines`);
  const shown = ({ wall, cpu }) => ({ ms: Math.round(wall), "CPU ms": Math.round(cpu) });
  console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, shown(row)])));
  console.log(`peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
} finally {
  rmSync(folder, { recursive: true });
}
