// What fitting a view to a million triangles costs, and how steady a turning model's occlusion is.
// npm run bench:looks -- [MODEL...]
import { basename } from "node:path";
import {
  Framebuffer,
  fitOrbit,
  loadScene,
  openingOrbit,
  orbitCamera,
  Renderer,
  Scene,
  SceneObject,
  sphere,
} from "../../src/index.js";
import { bestSide } from "../../src/scene/best-side.js";

const SIZE = { width: 200, height: 98 };
const FRAMES = 60;
/** Radians a frame, at 45 degrees and 60 frames a second. */
const TURN = Math.PI / 240;

function leastMs(runs: number, work: (run: number) => void): number {
  const times = Array.from({ length: runs }, (_, run) => {
    const start = performance.now();
    work(run);
    return performance.now() - start;
  });
  return Number(Math.min(...times).toFixed(2));
}

const fitted = (scene: Scene) => fitOrbit(scene, bestSide(scene, openingOrbit(scene)).orbit, SIZE, { turning: true });

/** Shimmer is how far a pixel's green strays from the mean of the frames before and after, in levels of 255. */
function turning(renderer: Renderer, scene: Scene, ao: boolean) {
  const orbit = fitted(scene);
  const frames = Array.from({ length: FRAMES }, () => new Framebuffer(SIZE.width, SIZE.height));
  const ms = leastMs(FRAMES, (frame) => {
    const camera = orbitCamera({ ...orbit, yaw: orbit.yaw + frame * TURN });
    renderer.render(scene, camera, frames[frame], { ao, threads: 1, background: [0, 0, 0] });
  });
  let [sum, count] = [0, 0];
  for (let frame = 1; frame < FRAMES - 1; frame++) {
    const [before, now, after] = frames.slice(frame - 1, frame + 2).map(({ data }) => data);
    for (let at = 1; at < now.length; at += 4) {
      if (now[at] === 0) continue;
      sum += Math.abs(now[at] - (before[at] + after[at]) / 2);
      count++;
    }
  }
  return { "ms a frame": ms, shimmer: Number((sum / count).toFixed(2)) };
}

const large = new Scene();
large.add(new SceneObject(sphere(1000)));
console.table({ "a million triangles": { "ms to fit": leastMs(10, () => fitted(large)) } });

const renderer = new Renderer();
const rows: Record<string, object> = {};
for (const path of process.argv.slice(2)) {
  const scene = await loadScene(path);
  for (const ao of [false, true]) rows[`${basename(path)}${ao ? ", occluded" : ""}`] = turning(renderer, scene, ao);
}
renderer.dispose();
console.table(rows);
