import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  createMaterial,
  cube,
  fitOrbit,
  knot,
  Mesh,
  openingOrbit,
  orbitCamera,
  plane,
  SceneNode,
  SceneObject,
  sphere,
  toDegrees,
  vec3,
} from "../../src/index.js";
import { boxOfPoints } from "../../src/math/bounds.js";
import { bestSide } from "../../src/scene/best-side.js";
import { Hull } from "../../src/scene/hull.js";
import { sketchOf } from "../../src/scene/sketch.js";
import { withoutStrays } from "../../src/scene/strays.js";
import { batchesOverTime, forEachRun, sampleOf } from "../../src/scene/vertices.js";
import { angle, between, SEEDED, triple } from "../support/geometry.js";
import { sceneOf } from "../support/scene.js";

const WINDOW = { width: 200, height: 98 };
const at = (mesh, position, scale = [1, 1, 1]) => new SceneObject(mesh, undefined, { position, scale });
const cornersOf = (mesh) => Array.from(mesh.indices, (vertex) => mesh.vertex(vertex));
const fitted = (scene, fitting = {}) => fitOrbit(scene, openingOrbit(scene), WINDOW, fitting);

/** The least and the greatest of x and y in the picture, as fractions of it. */
function spanOf(objects, orbits, size = WINDOW) {
  const span = [Infinity, -Infinity, Infinity, -Infinity];
  for (const camera of orbits.map(orbitCamera)) {
    for (const { mesh, world } of objects) {
      for (let vertex = 0; vertex < mesh.vertexCount; vertex++) {
        const point = mesh
          .vertex(vertex)
          .map((value, axis) => value * world.matrix[5 * axis] + world.matrix[12 + axis]);
        const [x, y] = camera.project(point, size);
        span.splice(
          0,
          4,
          Math.min(span[0], x / size.width),
          Math.max(span[1], x / size.width),
          Math.min(span[2], y / size.height),
          Math.max(span[3], y / size.height),
        );
      }
    }
  }
  return span;
}

function expectToFill([left, right, top, bottom], least = 0.9) {
  expect(Math.min(left, top, 1 - right, 1 - bottom)).toBeGreaterThan(0);
  expect(Math.max(right - left, bottom - top)).toBeGreaterThan(least);
}

describe("any finite scene", () => {
  const cloud = (points) => new SceneObject(new Mesh({ primitive: "points", positions: points.flat() }));
  const ball = sphere(64);
  /** A dense body, if any, with sparse parts that a sample of the vertices can miss. */
  const scenes = fc.record({
    scale: fc.constantFrom(1e-9, 1e-3, 1, 1e4, 1e12),
    ballSize: fc.option(between(0.001, 1)),
    boxes: fc.array(fc.tuple(triple(between(-40, 40)), triple(fc.constantFrom(1e-4, 0.1, 1, 50))), { maxLength: 2 }),
    points: fc.array(triple(between(-40, 40)), { maxLength: 4 }),
  });
  const sides = fc.record({
    yaw: angle,
    pitch: fc.oneof(between(-Math.PI / 2, Math.PI / 2), fc.constantFrom(0, Math.PI / 2)),
    fov: between(0.02, 3),
    orthographic: fc.boolean(),
    up: fc.constantFrom("x", "y", "-z"),
  });
  const side = fc.oneof(fc.integer({ min: 1, max: 400 }), fc.constantFrom(1, 8192));
  const windows = fc.record({ width: side, height: side, pixelAspect: between(0.25, 2) });
  const fittings = fc.record({ turning: fc.boolean(), keepsFov: fc.boolean() });

  it("gets a valid camera that shows all but its strays, from any side and in any window", () => {
    const showsAll = ({ scale, ballSize, boxes, points }, choices, size, fitting) => {
      const scene = sceneOf(
        ...(ballSize ? [at(ball, [0, 0, 0], vec3.scale([1, 1, 1], ballSize * scale))] : []),
        ...boxes.map(([place, sizes]) => at(cube(), vec3.scale(place, scale), vec3.scale(sizes, scale))),
        ...(points.length > 0 ? [cloud(points.map((point) => vec3.scale(point, scale)))] : []),
      );
      const orbit = fitOrbit(scene, openingOrbit(scene, choices), size, fitting);
      expect([orbit.fov, orbit.zoom, orbit.radius].every((value) => value > 0 && value < Infinity)).toBe(true);
      const camera = orbitCamera(orbit);
      const outside = [];
      forEachRun(withoutStrays(batchesOverTime(scene, {}).flat(), 1).batches, (run) => {
        for (let index = 0; index < run.length / 3; index++) {
          const [x, y, depth] = camera.project(vec3.at(run, index), size);
          const isInside = x >= 0 && x <= size.width && y >= 0 && y <= size.height;
          if (!(isInside && depth >= camera.near && depth <= camera.far)) outside.push([x, y, depth]);
        }
      });
      expect(outside.slice(0, 1)).toEqual([]);
    };
    fc.assert(fc.property(scenes, sides, windows, fittings, showsAll), {
      ...SEEDED,
      numRuns: 300,
    });
  });

  it("needs no hull for a ball whose rows are in step with the first sample", () => {
    const [scene, addBatches] = [sceneOf(at(sphere(1000), [0, 0, 0])), vi.spyOn(Hull.prototype, "addBatches")];
    onTestFinished(() => addBatches.mockRestore());
    const { min, max } = boxOfPoints(sampleOf(batchesOverTime(scene, {}).flat(), 1000));
    expect(Math.min(...vec3.subtract(max, min))).toBeLessThan(1.5);
    expect(vec3.length(fitted(scene).target)).toBeLessThan(0.01);
    expect(addBatches).not.toHaveBeenCalled();
  });

  it("fills the picture with a dense ball on a long plank", () => {
    const objects = [at(sphere(256), [0, 1, 40]), at(cube(), [0, 0, 0], [2, 0.1, 50])];
    for (const yaw of [0.5, 2, 3.5, 5]) {
      const scene = sceneOf(...objects);
      expectToFill(spanOf([objects[1]], [fitOrbit(scene, openingOrbit(scene, { yaw }), WINDOW)]), 0.8);
    }
  });
});

describe("fitting", () => {
  const number = (min, max) => fc.double({ min, max, noNaN: true });
  const boxes = fc.array(
    fc.tuple(
      fc.tuple(number(-1, 1), number(-1, 1), number(-1, 1)),
      fc.tuple(number(0.3, 5), number(0.3, 5), number(0.3, 5)),
    ),
    { minLength: 1, maxLength: 3 },
  );
  const sides = fc.record({
    yaw: number(-3, 3),
    pitch: number(-1.57, 1.57),
    orthographic: fc.boolean(),
    up: fc.constantFrom("x", "y", "z"),
  });
  const sizes = fc.record({
    width: fc.integer({ min: 40, max: 400 }),
    height: fc.integer({ min: 40, max: 400 }),
    pixelAspect: number(0.5, 1),
  });

  it("fills any picture from any side, centred and uncut", () => {
    const property = fc.property(boxes, sides, sizes, (places, side, size) => {
      const scene = sceneOf(...places.map((place) => at(cube(), ...place)));
      const span = spanOf(scene.objects, [fitOrbit(scene, openingOrbit(scene, side), size)], size);
      expectToFill(span);
      expect(Math.max(Math.abs(span[0] + span[1] - 1), Math.abs(span[2] + span[3] - 1))).toBeLessThan(0.03);
    });
    fc.assert(property, { seed: 1 });
  });

  it("keeps a model whole through a turn, and no smaller than that needs", () => {
    const property = fc.property(boxes, sides, sizes, (places, side, size) => {
      const scene = sceneOf(...places.map((place) => at(cube(), ...place)));
      const orbit = fitOrbit(scene, openingOrbit(scene, side), size, { turning: true });
      const turn = Array.from({ length: 48 }, (_, step) => ({ ...orbit, yaw: (step * Math.PI) / 24 }));
      expectToFill(spanOf(scene.objects, turn, size), 0.85);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("turns a jug about its own axis, and a block about its middle", () => {
    const jug = sceneOf(at(sphere(), [5, 0, 0], [1, 2, 1]), at(cube(), [6.2, 0, 0], [0.2, 0.3, 0.05]));
    const block = sceneOf(at(cube(), [5, 0, 0], [1, 2, 3]));
    for (const scene of [jug, block]) expect(fitted(scene, { turning: true }).target[0]).toBeCloseTo(5, 1);
  });

  it("passes over a few stray points and triangles", () => {
    const far = [300, 0, 0, 300.2, 0, 0, 300, 0.2, 0, 0, -40, 9, 0, -40, 9.1, 0.1, -40, 9];
    for (const mesh of [cube(), sphere()]) {
      const scene = sceneOf(new SceneObject(new Mesh({ positions: [...cornersOf(mesh).flat(), ...far] })));
      expectToFill(spanOf([new SceneObject(mesh)], [fitted(scene)]));
    }
    const cloud = new Mesh({ primitive: "points", positions: [...cornersOf(sphere()).flat(), ...far] });
    expectToFill(spanOf([new SceneObject(sphere())], [fitted(sceneOf(new SceneObject(cloud)))]));
  });

  it.each([
    ["an antenna", at(cube(), [0, 15, 0], [0.01, 15, 0.01])],
    ["a small body nearby", at(cube(), [3, 0, 0], [0.05, 0.05, 0.05])],
    ["a second body far away", at(sphere(), [50, 0, 0])],
    ["a floor", at(plane(), [0, -1, 0], [50, 50, 50])],
  ])("never cuts %s", (_, other) => {
    const scene = sceneOf(new SceneObject(sphere(128)), other);
    expectToFill(spanOf(scene.objects, [fitted(scene)]));
  });

  it("counts parts where the view has them, or only some", () => {
    const [first, second] = [at(cube(), [0, 0, 0]), at(cube(), [9, 0, 0])];
    const scene = sceneOf(first, second);
    expectToFill(spanOf([first], [fitted(scene, { parts: new Map([[1, { hidden: true }]]) })]));
    expectToFill(spanOf([second], [fitted(scene, { only: new Set([1]) })]));
    expectToFill(
      spanOf([first, at(cube(), [9, 20, 0])], [fitted(scene, { parts: new Map([[1, { offset: [0, 20, 0] }]]) })]),
    );
  });

  it("covers all of an animation, or one moment of it", () => {
    const scene = sceneOf(at(cube(), [0, 0, 0]));
    const apply = (seconds, pose) => pose.transformOf(scene.objects[0]).set({ position: [0, 5 * seconds, 0] });
    scene.animations.push({ name: "rise", duration: 2, apply });
    expectToFill(spanOf([at(cube(), [0, 0, 0]), at(cube(), [0, 10, 0])], [fitted(scene)]));
    expectToFill(spanOf([at(cube(), [0, 5, 0])], [fitted(scene, { time: 1 })]));
  });
});

describe("the best side", () => {
  const inwards = (mesh) => cornersOf(mesh).reverse();
  const room = inwards(cube()).map((corner) => vec3.scale(corner, 4));
  const soup = (corners, material = undefined) => new SceneObject(new Mesh({ positions: corners.flat() }), material);
  const sideOf = (...objects) => {
    const scene = sceneOf(...objects);
    const { orbit, isInside } = bestSide(scene, openingOrbit(scene));
    return { yaw: Math.round(toDegrees(orbit.yaw)), isInside, eye: orbitCamera(orbit).world.position };
  };

  it("is the usual one for a solid, even one that is inside out", () => {
    for (const mesh of [cube(), sphere(), knot()]) {
      expect(sideOf(new SceneObject(mesh))).toMatchObject({ yaw: 30, isInside: false });
      expect(sideOf(soup(inwards(mesh)))).toMatchObject({ yaw: 30, isInside: false });
    }
  });

  it("is judged within the model's own bounds, however thin its triangles", () => {
    const slivers = Array.from({ length: 6000 }, (_, at) => [
      [at / 6000, 0, 0],
      [at / 6000, 1, 0],
      [(at + 1) / 6000, 0, 0],
    ]);
    const [batches] = batchesOverTime(sceneOf(soup(slivers.flat())), {});
    expect(sketchOf(batches, [0, 0, 1]).radius).toBeCloseTo(Math.SQRT1_2);
  });

  it("is judged from each shown triangle once, where one mesh holds many parts", () => {
    const positions = Array.from({ length: 2000 }, (_, at) => [at, 0, 0, at, 1, 0, at + 1, 0, 0]).flat();
    const indices = Uint32Array.from({ length: 2000 }, (_, at) => at % 4);
    const scene = sceneOf(new SceneObject(new Mesh({ positions, parts: { names: [..."abcd"], indices } })));
    const [batches] = batchesOverTime(scene, { parts: new Map([0, 1].map((part) => [part, { hidden: true }])) });
    const { facets } = sketchOf(batches, [0, 0, 1]);
    expect(facets.map(({ corner: [x] }) => x % 4 >= 2)).toEqual(Array(1000).fill(true));
  });

  it("is the front of a card that faces away", () => {
    const card = [
      [0, 0, 0],
      [0, 1, 0],
      [1, 0, 0],
    ];
    expect(sideOf(soup(card, createMaterial({ doubleSided: false }))).eye[2]).toBeLessThan(0);
  });

  it("is the open side of a room", () => {
    const walls = room.filter((_, at, all) => !all.slice(at - (at % 3), at - (at % 3) + 3).every(([x]) => x < 0));
    expect(sideOf(soup(walls), new SceneObject(cube()))).toMatchObject({ yaw: 270, isInside: false });
  });

  it("is within a closed room that has something in it", () => {
    const { isInside, eye } = sideOf(soup(room), new SceneObject(cube()));
    expect(isInside).toBe(true);
    expect(vec3.length(eye)).toBeGreaterThan(2);
    expect(vec3.length(eye)).toBeLessThan(4);
  });
});

describe("invisible nodes", () => {
  it("are left out of the view, however late they are hidden or shown", () => {
    const [alone, scene] = [sceneOf(at(cube(), [0, 0, 0])), sceneOf(at(cube(), [0, 0, 0]))];
    const group = scene.add(new SceneNode());
    group.add(at(cube(), [9, 0, 0]));
    const whole = fitted(scene);
    group.visible = false;
    expect([openingOrbit(scene), fitted(scene)]).toEqual([openingOrbit(alone), fitted(alone)]);
    group.visible = true;
    expect(fitted(scene)).toEqual(whole);
  });

  it("include those that are scaled to nothing, which is how a file's animation hides one", () => {
    const [alone, scene] = [
      sceneOf(at(cube(), [0, 0, 0])),
      sceneOf(at(cube(), [0, 0, 0]), at(cube(), [9, 0, 0], [0, 0, 0])),
    ];
    expect([openingOrbit(scene), fitted(scene)]).toEqual([openingOrbit(alone), fitted(alone)]);
  });

  it("count if an animation shows them, and the extent holds still as it plays", () => {
    const blinking = at(cube(), [9, 0, 0]);
    const scene = sceneOf(at(cube(), [0, 0, 0]), blinking);
    scene.animations.push({ name: "blink", duration: 2, apply: (seconds) => (blinking.visible = seconds >= 1) });
    const { extent } = scene;
    scene.pose(1.5);
    expect(extent.box.max[0]).toBe(10);
    expect(scene.extent).toBe(extent);
  });
});

it("leaves the nodes that a program's animation moves where they were", () => {
  const mover = at(cube(), [0, 0, 0]);
  const scene = sceneOf(mover);
  scene.animations.push({ name: "slide", duration: 4, apply: (x) => mover.transform.set({ position: [x, 0, 0] }) });
  scene.pose(1);
  fitted(scene);
  expect(mover.world.position).toEqual([1, 0, 0]);
});
