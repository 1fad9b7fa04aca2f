import { expect, it } from "vitest";
import {
  Camera,
  cube,
  Framebuffer,
  fitOrbit,
  Mesh,
  openingOrbit,
  Renderer,
  Scene,
  SceneNode,
  SceneObject,
} from "../../src/index.js";

const SIDE = 65;

function draw(renderer, scene, options) {
  const picture = new Framebuffer(96, 96);
  renderer.render(scene, new Camera({ position: [0, 0, 110] }), picture, { threads: 1, ...options });
  return picture.data.join();
}

it("writes a crowded scene's records in steps, whatever another view draws in between", async () => {
  const [scene, mesh] = [new Scene(), cube()];
  for (let at = 0; at < SIDE ** 2; at++) {
    scene.add(
      new SceneObject(mesh, undefined, { position: [(at % SIDE) - 32, Math.floor(at / SIDE) - 32, 0], scale: 0.4 }),
    );
  }
  const tinted = { parts: new Map(scene.objects.map((_, index) => [index, { tint: [1, 0, 0] }])) };
  const [renderer, other] = [new Renderer(), new Renderer()];
  const expected = [draw(other, scene), draw(other, scene, tinted)];
  expect(expected[0]).not.toBe(expected[1]);

  let lastSteps = 0;
  const progress = (fraction) => {
    if (fraction === 1 && ++lastSteps === 3) expect(draw(renderer, scene)).toBe(expected[0]);
  };
  await renderer.prepare(scene, { progress, warn() {} }, tinted);
  expect(lastSteps).toBeGreaterThanOrEqual(3);
  expect([draw(renderer, scene), draw(renderer, scene, tinted)]).toEqual(expected);
});

/** Three squares in a row. Each is a part, whose two triangles have different materials and lie apart in the list. */
function squares() {
  const positions = [0, 1, 2].flatMap((at) =>
    [0, 0, 20, 0, 20, 20, 0, 20].map((side, i) => side + (i % 2 ? 0 : 25 * at - 35)),
  );
  return new Mesh({
    positions: positions.flatMap((value, at) => (at % 2 ? [value, 0] : value)),
    indices: [0, 1, 2, 4, 5, 6, 8, 9, 10, 0, 2, 3, 4, 6, 7, 8, 10, 11],
    materialIndices: [1, 0, 1, 0, 1, 0],
    parts: { names: ["a", "unused", "b", "c"], indices: Uint32Array.of(0, 2, 3, 0, 2, 3) },
  });
}

it("draws a mesh part by part as it draws it whole, in any pose", () => {
  const [renderer, scene, rest] = [new Renderer(), new Scene(), squares()];
  const object = scene.add(new SceneObject(rest, [{ color: [1, 0, 0] }, { color: [0, 1, 0] }]));
  const pictures = [0, 1, 2].map((lift) => {
    if (lift) object.mesh = rest.deformed(rest.positions.map((value, at) => value - (at % 3 === 1 ? 12 * lift : 0)));
    const byParts = draw(renderer, scene, { mode: "unlit", parts: new Map([[1, { offset: [0, 0, 0] }]]) });
    expect(renderer.lastDrawn(scene)).toHaveLength(3);
    expect(byParts).toBe(draw(renderer, scene, { mode: "unlit" }));
    return byParts;
  });
  expect(new Set(pictures).size).toBe(3);
});

it("sees a change to any node above an object, even above its scene", () => {
  const [renderer, outer] = [new Renderer(), new SceneNode()];
  const scene = outer.add(new Scene());
  const group = scene.add(new SceneNode());
  group.add(new SceneObject(cube(), undefined, { scale: 10 }));
  const edits = [
    () => group.transform.set({ position: [9, 0, 0] }),
    () => outer.transform.set({ position: [0, 9, 0] }),
    () => (outer.visible = false),
  ];
  const pictures = [() => {}, ...edits].map((edit) => {
    edit();
    return draw(renderer, scene);
  });
  expect(new Set(pictures).size).toBe(4);
});

it("cuts a section in a step of its own, though another view moves the parts after every step", async () => {
  const [renderer, other, scene] = [new Renderer(), new Renderer(), new Scene()];
  for (const x of [-20, 20]) scene.add(new SceneObject(cube(), undefined, { position: [x, 0, 0], scale: 10 }));
  const cutWith = (z) => ({ clipPlanes: [[0, 0, -1, 0]], parts: new Map([[0, { offset: [0, 5, z] }]]) });
  const expected = [0, -30].map((z) => draw(other, scene, cutWith(z)));
  expect(expected[0]).not.toBe(expected[1]);
  const progress = () => expect(draw(renderer, scene, cutWith(-30))).toBe(expected[1]);
  await renderer.prepare(scene, { progress, warn() {} }, cutWith(0));
  expect(draw(renderer, scene, cutWith(0))).toBe(expected[0]);
});

it("fits a view to where the objects are now, and to parts whose triangles lie apart in the list", () => {
  const scene = new Scene();
  const object = scene.add(new SceneObject(squares()));
  const middleOf = (only) =>
    fitOrbit(scene, { ...openingOrbit(scene), yaw: 0, pitch: 0 }, { width: 9, height: 9 }, { only }).target[0];
  expect(middleOf(new Set([0]))).toBeCloseTo(-25);
  object.transform.set({ position: [7, 0, 0] });
  expect(middleOf(new Set([2]))).toBeCloseTo(32);
  expect(middleOf(undefined)).toBeCloseTo(7);
});

it("keeps a section's caps while it is asked whether a view with other parts is ready, and not when they change", () => {
  const [renderer, scene] = [new Renderer(), new Scene()];
  for (const x of [-20, 20]) scene.add(new SceneObject(cube(), undefined, { position: [x, 0, 0], scale: 10 }));
  const offset = [0, 5, 0];
  const shown = { clipPlanes: [[0, 0, -1, 0]], parts: new Map([[0, { offset }]]) };
  const capsAfterAsking = () => {
    expect(renderer.isPrepared(scene, { mode: "pbr", parts: new Map([[1, { hidden: true }]]) })).toBe(false);
    draw(renderer, scene, shown);
    return renderer.lastDrawn(scene).at(-1).mesh;
  };
  const first = capsAfterAsking();
  expect(capsAfterAsking()).toBe(first);
  offset[1] = 9;
  expect(capsAfterAsking().bounds.max[1]).toBeCloseTo(first.bounds.max[1] + 4);
});
