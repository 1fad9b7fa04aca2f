import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import { expect, it } from "vitest";
import { Camera, Mesh, SceneObject, sphere, vec3 } from "../../src/index.js";
import { simplify } from "../../src/render/detail/simplify.js";
import { Heap } from "../../src/render/heap.js";
import { uploadMesh } from "../../src/render/resident/mesh.js";
import { findFaultyEdges } from "../support/faults.js";
import { differing, draw, glowing, matte, renderer, sceneOf } from "./stage.js";

const ball = sphere(240);

it("simplifies with no cracks, and strays by less than four times the error it states", async () => {
  await MeshoptSimplifier.ready;
  const { positions, indices, count } = ball;
  const materialIndices = new Uint32Array(count).fill(1, count / 2);
  const heap = new Heap();
  const steps = uploadMesh(heap, new Mesh({ positions, indices, materialIndices }));
  let step = steps.next();
  while (!step.done) step = steps.next();
  const levels = [...simplify({ ...step.value.stored, origin: [0, 0, 0], radius: 1 }, heap.memory.buffer)];
  expect(levels.length).toBeGreaterThan(0);
  for (const { data, error } of levels) {
    const mesh = new Mesh(data);
    const center = (triangle) =>
      vec3.scale([0, 1, 2].map((corner) => mesh.vertex(mesh.indices[3 * triangle + corner])).reduce(vec3.add), 1 / 3);
    const sag = Math.max(...Array.from({ length: mesh.count }, (_, triangle) => 1 - vec3.length(center(triangle))));
    expect(mesh.count).toBeLessThan(count / 7);
    expect(sag).toBeLessThan(4 * error);
    expect(new Set(data.materialIndices)).toEqual(new Set([0, 1]));
    expect(findFaultyEdges(sceneOf(new SceneObject(mesh))).open).toEqual([]);
  }
});

it("draws a huge scene simplified from afar, but whole from close by or beside a mirror, keeping its colours", async () => {
  const stripe = (vertex) => (Math.sin(9 * ball.vertex(vertex)[1]) > 0 ? [255, 40, 40, 255] : [40, 40, 255, 255]);
  const values = Uint8Array.from(Array.from({ length: ball.vertexCount }, (_, vertex) => stripe(vertex)).flat());
  const mesh = new Mesh({ positions: ball.positions, indices: ball.indices, colors: { values } });
  const copies = Array.from(
    { length: Math.ceil(2e6 / mesh.count) },
    (_, copy) =>
      new SceneObject(mesh, copy % 2 ? matte() : glowing(), {
        position: [2.1 * (copy % 6), 2.1 * Math.floor(copy / 6), 0],
      }),
  );
  const scene = sceneOf(...copies);
  const drawn = () => renderer.lastDrawn(scene).reduce((sum, { mesh }) => sum + mesh.count, 0);
  await renderer.prepareDetail(scene);

  const afar = new Camera({ position: [5, 5, 20], target: [5, 5, 0] });
  const whole = draw(scene, afar, [160, 160], { aa: 2 });
  const all = drawn();
  const simpler = draw(scene, afar, [160, 160], { aa: 2, detail: "auto" });
  expect(drawn()).toBeLessThan(all / 6);
  expect(differing(whole, simpler, 24)).toBeLessThan(0.02 * 160 * 160);

  draw(scene, new Camera({ position: [0, 0, 1.2] }), [160, 160], { detail: "auto" });
  expect(renderer.lastDrawn(scene).find(({ object }) => object === copies[0]).mesh).toBe(mesh);

  // A mirror could magnify what simplifying has changed.
  copies[1].materials = [matte([1, 1, 1], { reflect: 0.5 })];
  draw(scene, afar, [160, 160], { aa: 2, detail: "auto" });
  expect(drawn()).toBe(all);
});
