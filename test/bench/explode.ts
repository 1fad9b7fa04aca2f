// npm run bench:explode -- [PARTS]
// Memory as one mesh of many small cubes is drawn whole, then exploded, and then cut through every cube.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Framebuffer, loadScene, openingOrbit, orbitCamera, Renderer } from "#dist/index.js";

const count = Number(process.argv[2] ?? 30_000);
const side = Math.ceil(Math.sqrt(count));
const placeOf = (part) => [part % side, 0, Math.floor(part / side)];
const FACES = "021 123 456 576 015 054 267 273 046 062 137 175".split(" ");

function cubeOf(part) {
  const corner = (at) => placeOf(part).map((place, axis) => 2 * place + ((at >> axis) & 1));
  const vertices = Array.from({ length: 8 }, (_, at) => `v ${corner(at).join(" ")}\n`);
  const faces = FACES.map((face) => `f ${Array.from(face, (at) => Number(at) - 8).join(" ")}\n`);
  return `o cube ${part}\n${vertices.join("")}${faces.join("")}`;
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
writeFileSync(join(folder, "cubes.obj"), Array.from({ length: count }, (_, part) => cubeOf(part)).join(""));
const scene = await loadScene(join(folder, "cubes.obj")).finally(() => rmSync(folder, { recursive: true }));
const [renderer, picture] = [new Renderer(), new Framebuffer(200, 100)];
const camera = orbitCamera(openingOrbit(scene), picture);
const parts = new Map(Array.from({ length: count }, (_, part) => [part, { offset: placeOf(part) }]));
const views = { whole: {}, exploded: { parts }, "exploded and cut": { parts, clipPlanes: [[0, -1, 0, 0.5]] } };
const table = {};
for (const [name, options] of Object.entries(views)) {
  renderer.render(scene, camera, picture, { threads: 1, ...options });
  table[name] = { "peak MB": Math.round(process.resourceUsage().maxRSS / 1024) };
}
console.table(table);
