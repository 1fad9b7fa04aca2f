// npm run bench:bvh [-- MILLIONS]
// How long BVHs take to build, the longest that a build keeps the main thread, and what long thin triangles cost a ray.
import {
  cube,
  Framebuffer,
  Mesh,
  mat4,
  openingOrbit,
  orbitCamera,
  Renderer,
  Scene,
  SceneObject,
  torus,
} from "../../src/index.js";
import { sliverCone, sliverCylinder, sliverDisc, turned } from "../support/slivers.js";

const RAYS = { mode: "raytrace", aa: 1, shadows: false };
const FRAMES = 12;
const millions = Number(process.argv[2] ?? 10);

const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

function sceneOf(meshes) {
  const scene = new Scene();
  for (const [index, mesh] of meshes.entries()) {
    const position = [3 * (index % 40), 3 * (Math.floor(index / 40) % 40), 3 * Math.floor(index / 1600)];
    scene.add(new SceneObject(mesh)).transform.set({ position });
  }
  return scene;
}

const torusOf = (triangles) => torus(2 * Math.round(Math.sqrt(triangles) / 2));

/** The longest step leaves out the first and the last, in which the renderer goes over the scene as it does for any frame. */
async function timeBuild(name, scene, threads) {
  const renderer = new Renderer();
  await renderer.prepare(scene, undefined, { shadows: false });
  const times = [];
  const start = performance.now();
  await renderer.prepare(scene, { progress: () => void times.push(performance.now()) }, { ...RAYS, threads });
  const total = performance.now() - start;
  const longest = Math.max(...times.slice(1).map((time, step) => time - times[step]));
  console.log(`| ${name} | ${threads} | ${total.toFixed(0)} | ${times.length} | ${longest.toFixed(0)} |`);
  renderer.dispose();
}

function timeFrames(mesh) {
  const [renderer, scene, picture] = [new Renderer(), sceneOf([mesh]), new Framebuffer(400, 200)];
  const turn = () => {
    const start = cpuMs();
    for (let frame = 0; frame < FRAMES; frame++)
      renderer.render(scene, orbitCamera(openingOrbit(scene, { yaw: frame / 2 })), picture, { ...RAYS, threads: 1 });
    return (cpuMs() - start) / FRAMES;
  };
  const least = Math.min(turn(), turn(), turn());
  renderer.dispose();
  return least;
}

console.log(
  "\nRay tracing 100,000 triangles at 400x200 on one thread\n\n| shape | CPU ms | times the torus |\n|---|--:|--:|",
);
const askew = mat4.multiply(mat4.rotation("x", 0.9), mat4.rotation("z", 0.6));
const ring = timeFrames(torusOf(1e5));
console.log(`| torus | ${ring.toFixed(1)} | |`);
for (const [name, make] of Object.entries({ cone: sliverCone, cylinder: sliverCylinder, disc: sliverDisc })) {
  for (const [lie, matrix] of Object.entries({ upright: mat4.IDENTITY, askew })) {
    const time = timeFrames(turned(make(1e5), matrix));
    console.log(`| ${name}, ${lie} | ${time.toFixed(1)} | ${(time / ring).toFixed(2)} |`);
  }
}

console.log(
  "\nBuilding, in wall-clock milliseconds\n\n| scene | threads | in all | steps | longest step |\n|---|--:|--:|--:|--:|",
);
const { positions, indices } = cube();
const scenes = {
  "a million triangles": () => [torusOf(1e6)],
  "50,000 small meshes": () => Array.from({ length: 50_000 }, () => new Mesh({ positions, indices })),
  [`${millions} million triangles`]: () => [torusOf(millions * 1e6)],
};
for (const [name, meshes] of Object.entries(scenes)) {
  const scene = sceneOf(meshes());
  for (const threads of [1, 2]) await timeBuild(name, scene, threads);
}
