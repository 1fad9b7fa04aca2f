// What a measuring click costs on a million triangles: in all, and in the longest stretch for which keys must wait.
// npm run build && npm run bench:measure
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { findingsIn } from "../../src/viewer/features/measure/measurement.js";
import { measuring, sceneOf } from "../viewer/measure/measuring.js";
import { circle, loft, plate } from "../viewer/measure/shapes.js";

const bore = Array.from({ length: 1950 }, (_, ring) => circle(2.6, 6 - (6 * ring) / 1949));
const scene = sceneOf(loft(plate(bore), 256));
const { live, click } = await measuring(scene, { yaw: 20, pitch: 40 });
const reading = click([0, 0, 6]);

const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();
await sleep(10);
const start = performance.now();
live.set({ measured: [...live.view.measured] });
while (!findingsIn(live.shot)) await sleep(5);
await sleep(10);
console.table({
  triangles: scene.objects[0].mesh.count,
  reading: reading.split("\n")[0],
  "answer, ms": Math.round(performance.now() - start),
  "longest wait, ms": Math.round(delay.max / 1e6),
});
