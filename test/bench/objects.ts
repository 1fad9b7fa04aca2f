// npm run bench:objects -- [COUNT...] [--library PATH]
// What a frame costs for each object: cubes at 160x90 on one thread, all moved for every frame, and then all still.
import { resolve } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { library: { type: "string" } }, allowPositionals: true });
const library = values.library ? resolve(process.env.INIT_CWD ?? "", values.library) : "../../dist/index.js";
const { Camera, createMaterial, Framebuffer, Renderer, Scene, SceneObject, cube } = await import(library);

function time(count, moves) {
  const [scene, renderer, picture, mesh] = [new Scene(), new Renderer(), new Framebuffer(160, 90), cube()];
  const side = Math.ceil(Math.cbrt(count));
  const materials = [0, 1, 2].map((hue) => createMaterial({ color: [0, 1, 2].map((at) => (at === hue ? 0.8 : 0.2)) }));
  const cubes = Array.from({ length: count }, (_, at) => scene.add(new SceneObject(mesh, [materials[at % 3]])));
  const move = (seconds) =>
    cubes.forEach((object, at) => {
      const [x, y, z] = [at % side, Math.floor(at / side) % side, Math.floor(at / side ** 2)];
      const position = [x - side / 2, y - side / 2 + 0.3 * Math.sin(seconds + x), z - side / 2];
      object.transform.set({ position, rotation: [seconds + at, 0.7 * seconds, 0], scale: 0.3 });
    });
  const camera = new Camera({ position: [1.3 * side, side, 2.2 * side] });
  const draw = (frame) => {
    if (moves || frame === 0) move(frame / 60);
    renderer.render(scene, camera, picture, { threads: 1 });
  };
  const frames = Math.max(10, Math.round(400_000 / count));
  for (let frame = 0; frame < frames / 4; frame++) draw(frame);
  const before = process.cpuUsage();
  for (let frame = 1; frame <= frames; frame++) draw(frame);
  const { user, system } = process.cpuUsage(before);
  renderer.dispose();
  return Number(((user + system) / 1000 / frames).toFixed(2));
}

const counts = positionals.length > 0 ? positionals.map(Number) : [2000, 20_000];
console.table(
  counts.map((cubes) => ({ cubes, "moving, CPU ms": time(cubes, true), "still, CPU ms": time(cubes, false) })),
);
