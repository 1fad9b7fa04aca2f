import { expect, it } from "vitest";
import { Camera, cube, Light, Mesh, mat4, SceneObject, vec3 } from "../../src/index.js";
import { capsOf } from "../../src/inspect/section/caps.js";
import { fillCuts } from "../../src/inspect/section/regions.js";
import { surfaceArea } from "../../src/mesh/measure.js";
import { IN_PLACE } from "../../src/scene/pose.js";
import { differing, draw, glowing, matte, pixelCamera, renderer, sceneOf } from "./stage.js";

/** Keeps what is below z = 0. */
const SECTION = [0, 0, -1, 0];
const [SIZE, CAMERA] = [[40, 40], pixelCamera(40, 40)];

/** The triangles of a box, as a soup. */
function boxOf(center, size, isInsideOut = false) {
  const mesh = cube();
  const corners = Array.from(mesh.indices, (vertex) =>
    mesh.vertex(vertex).map((at, axis) => center[axis] + (at * size[axis]) / 2),
  );
  return isInsideOut ? corners.reverse() : corners;
}
const body = (corners, material = matte(), settings = {}) =>
  new SceneObject(new Mesh({ positions: corners.flat() }), material, settings);
const block = (isInsideOut = false) => boxOf([20, -20, 0], [20, 20, 20], isInsideOut);

function areas(scene, looks = undefined) {
  return capsOf(scene, IN_PLACE, SECTION, looks).map(({ mesh }) => {
    let area = 0;
    for (let first = 0; first < mesh.indices.length; first += 3) {
      const [a, b, c] = [0, 1, 2].map((corner) => mesh.vertex(mesh.indices[first + corner]));
      area += vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))[2] / 2;
    }
    return Number(area.toFixed(2));
  });
}

it.each([
  ["a block", block(), [400]],
  ["a block that is inside out", block(true), [400]],
  ["a block with one flipped triangle", [...block().slice(0, 3).reverse(), ...block().slice(3)], [400]],
  ["a cavity", [...block(), ...boxOf([20, -20, 0], [10, 10, 10], true)], [300]],
  [
    "a ball in a cavity",
    [...block(), ...boxOf([20, -20, 0], [10, 10, 10], true), ...boxOf([20, -20, 0], [2, 2, 2])],
    [304],
  ],
  ["a body within a body", [...block(), ...boxOf([20, -20, 0], [10, 10, 10])], [400]],
  ["overlapping bodies", [...block(), ...boxOf([30, -30, 1], [20, 20, 20])], [700]],
  ["bodies that share a face", [...block(), ...boxOf([40, -20, 0], [20, 20, 20])], [800]],
  ["bodies that share an edge", [...block(), ...boxOf([40, -40, 0], [20, 20, 20])], [800]],
  [
    "a block with a hairline crack",
    block().map((corner, at) => (at === 0 ? vec3.scale(corner, 1.0005) : corner)),
    [expect.closeTo(400, 0)],
  ],
  [
    "a box with no lid",
    block().filter((_, at, all) => !all.slice(at - (at % 3), at - (at % 3) + 3).every(([, , z]) => z > 0)),
    [],
  ],
])("caps %s by the area that is cut", (_, corners, expected) => {
  expect(areas(sceneOf(body(corners)))).toEqual(expected);
});

it("caps a body that a file has split by its materials, and a mirrored one", () => {
  const [first, second] = [body(block().slice(0, 12)), body(block().slice(12))];
  second.partOf = first;
  expect(areas(sceneOf(first, second))).toEqual([400]);
  expect(areas(sceneOf(body(block(), matte(), { scale: [-2, 1, 1] })))).toEqual([800]);
});

it("draws a section of two bodies that begin with the same mesh", () => {
  const [first, second] = [body(block().slice(0, 12)), body(block().slice(12))];
  second.partOf = first;
  const scene = sceneOf(first, second, new SceneObject(first.mesh, matte()));
  draw(scene, CAMERA, SIZE, { section: SECTION });
  expect(areas(scene)).toEqual([400]);
});

it("caps an inside-out body that only overlaps another as a solid, as its volume counts it", () => {
  expect(areas(sceneOf(body([...block(), ...boxOf([20, -20, 5], [10, 10, 20], true)])))).toEqual([400]);
});

it("caps each thing in an open room as a solid of its own", () => {
  const room = boxOf([20, -20, 0], [38, 38, 38], true).slice(3);
  const corners = [...room, ...block(), ...boxOf([5, -5, 0], [2, 2, 2])];
  // No triangle is in the part "b".
  const indices = Uint32Array.from({ length: corners.length / 3 }, (_, at) => (at < 11 ? 0 : at < 23 ? 2 : 3));
  const scene = sceneOf(
    new SceneObject(new Mesh({ positions: corners.flat(), parts: { names: [..."abcd"], indices } })),
  );
  expect(areas(scene)).toEqual([404]);
  expect(new Set(capsOf(scene, IN_PLACE, SECTION)[0].parts.map(({ name }) => name))).toEqual(new Set("cd"));
});

it("caps a block that is closed at a T-junction", () => {
  const [a, b, c, ...rest] = block();
  const other = boxOf([50, -20, 0], [4, 4, 4]);
  for (const [from, to, apex] of [
    [a, b, c],
    [b, c, a],
    [c, a, b],
  ]) {
    const on = vec3.lerp(from, to, 0.3);
    const turn = { rotation: [Math.PI / 2, 0, 0], position: [0, 0, 20] };
    const corners = [from, on, apex, on, to, apex, ...rest, ...other];
    expect(areas(sceneOf(body(corners)))).toEqual([416]);
    expect(areas(sceneOf(body(corners, matte(), turn)))).toEqual([416]);
  }
});

it("makes one mesh of the caps of many parts that look alike, and still picks each part", () => {
  const material = matte();
  const blocks = Array.from({ length: 100 }, (_, at) =>
    body(boxOf([2 + 4 * (at % 10), -2 - 4 * Math.floor(at / 10), 0], [3, 3, 3]), material, { name: `block ${at}` }),
  );
  const scene = sceneOf(...blocks);
  expect(areas(scene)).toEqual([900]);
  const nameAt = (position) =>
    renderer.pick(scene, CAMERA, { width: 40, height: 40 }, position, { section: SECTION }).part.name;
  expect(
    [
      [2, 2],
      [30, 14],
      [38, 38],
    ].map(nameAt),
  ).toEqual(["block 0", "block 37", "block 99"]);
});

it("follows hidden and moved parts", () => {
  const scene = sceneOf(body(block()), body(boxOf([20, -20, 0], [4, 4, 40])));
  expect(areas(scene)).toEqual([384, 16]);
  expect(areas(scene, new Map([[1, { hidden: true }]]))).toEqual([400]);
  expect(areas(scene, new Map([[0, { offset: [0, 0, 15] }]]))).toEqual([16]);
});

it.each(["phong", "flat", "unlit", "raytrace", "pbr", "pathtrace"])(
  "draws each cap in its part's colour in %s",
  (mode) => {
    const scene = sceneOf(body(block(), glowing([1, 0, 0])), body(boxOf([20, -20, 0], [4, 4, 40]), glowing([0, 0, 1])));
    const picture = draw(scene, CAMERA, SIZE, { mode, section: SECTION, samples: 1 });
    const hue = (x) => picture.pixelAt(x, 20).map((level) => level > 150);
    for (let x = 10; x < 30; x++)
      expect(hue(x)).toEqual(x >= 18 && x < 22 ? [false, false, true, true] : [true, false, false, true]);
  },
);

it("leaves no cap behind for a view without a section", () => {
  const scene = sceneOf(body(block(), matte([1, 1, 1], { opacity: 0.5 })));
  const before = draw(scene, CAMERA, SIZE);
  draw(scene, CAMERA, SIZE, { section: SECTION });
  expect(differing(before, draw(scene, CAMERA, SIZE))).toBe(0);
});

it("stops light at a cap", () => {
  const ground = body(boxOf([20, -20, -12], [40, 40, 1]));
  const scene = sceneOf(body(block()), ground, new Light({ direction: [1, 0, -4] }));
  const picture = draw(scene, CAMERA, SIZE, { section: SECTION, shadows: true });
  expect([20, 31, 36].map((x) => picture.pixelAt(x, 20)[0] > 100)).toEqual([true, false, true]);
});

it("picks points on the plane, and the part, on a cap", () => {
  const scene = sceneOf(body(block(), matte(), { name: "block" }));
  for (const [position, snap] of [
    [[15.5, 15.5], 0],
    [[25.5, 22.5], 0],
    [[11, 11], 3],
  ]) {
    const picked = renderer.pick(scene, CAMERA, { width: 40, height: 40 }, position, { section: [0, 0, -2, 6] }, snap);
    expect(picked.part.name).toBe("block");
    expect(picked.point[2]).toBeCloseTo(3, 12);
  }
});

/** Planes that keep the part of a cube from -1 to 1 that is below these three coordinates. */
const below = (x, y, z) => [
  [-1, 0, 0, x],
  [0, -1, 0, y],
  [0, 0, -1, z],
];
const FROM_CORNER = new Camera({ position: [3, 2.5, 4], target: [0, 0, 0] });

it.each([
  ["phong", below(0.2, 0.5, 1.5).slice(0, 2)],
  ["phong", below(0.2, 0.5, -0.1)],
  ["raytrace", below(0.2, 0.5, -0.1)],
  ["raytrace", [...below(0.9, 0.9, 0.9), ...below(0.2, 0.5, -0.1), ...below(3, 3, 3).slice(1)]],
])("caps each of several planes in %s, as far as the others leave the body", (mode, clipPlanes) => {
  const ends = [0, 1, 2].map((axis) =>
    Math.min(1, ...clipPlanes.filter((plane) => plane[axis]).map((plane) => plane[3])),
  );
  const [center, size] = [ends.map((end) => (end - 1) / 2), ends.map((end) => end + 1)];
  const [whole, left] = [boxOf([0, 0, 0], [2, 2, 2]), boxOf(center, size)].map((box) =>
    sceneOf(body(box, glowing([1, 0, 0]))),
  );
  const [cut, expected] = [
    draw(whole, FROM_CORNER, SIZE, { mode, clipPlanes }),
    draw(left, FROM_CORNER, SIZE, { mode }),
  ];
  // Caps are hatched, but a hole in one would show the inside's teal.
  const isRed = ({ data }) => Array.from({ length: 1600 }, (_, at) => data[4 * at] > data[4 * at + 1]);
  expect(isRed(cut).filter((red, at) => red !== isRed(expected)[at]).length).toBeLessThan(3);

  for (const axis of [0, 1]) {
    const middle = center.with(axis, ends[axis]);
    const [x, y] = FROM_CORNER.project(middle, cut);
    const { point, isOnCap } = renderer.pick(whole, FROM_CORNER, cut, [x, y], { clipPlanes });
    expect([isOnCap, point[axis]]).toEqual([true, expect.closeTo(ends[axis], 9)]);
  }
});

it("takes `section` as one more clip plane, and refuses a ninth", () => {
  const scene = sceneOf(body(boxOf([0, 0, 0], [2, 2, 2]), glowing()));
  const [section, ...rest] = below(0.2, 0.5, -0.1);
  const drawn = (options) => draw(scene, FROM_CORNER, SIZE, options);
  expect(differing(drawn({ section, clipPlanes: rest }), drawn({ clipPlanes: [section, ...rest] }))).toBe(0);
  expect(differing(drawn({ section }), drawn({ clipPlanes: rest }))).toBeGreaterThan(50);
  expect(() => drawn({ section, clipPlanes: Array(8).fill(section) })).toThrow("at most 8 clip planes");
  expect(() => drawn({ clipPlanes: section })).toThrow("clipPlanes[0]");
});

it("fills a convex cut with whole triangles that use every point of its sides", () => {
  const square = [0, 0, 1, 0, 2, 0, 3, 0, 3, 3, 1, 3, 0, 3];
  const wedge = [0, 0, 3, 3, 2, 3, 1, 3, 0, 3];
  for (const [flat, area] of [
    [square, 9],
    [wedge, 4.5],
  ]) {
    const points = flat.flatMap((x, at) => (at % 2 ? [] : [[x, flat[at + 1]]]));
    for (const start of points.keys()) {
      const [corners] = fillCuts([[[...points.slice(start), ...points.slice(0, start)].flat()]]);
      const areas = Array.from({ length: corners.length / 6 }, (_, at) => {
        const [ax, ay, bx, by, cx, cy] = corners.slice(6 * at);
        return ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2;
      });
      expect(areas.filter((each) => each > 0)).toHaveLength(points.length - 2);
      expect(areas.reduce((sum, each) => sum + each)).toBe(area);
    }
  }
});

it("closes each of many small parts once, in a few meshes", () => {
  const [scene, mesh] = [sceneOf(), cube()];
  for (let at = 0; at < 900; at++) scene.add(new SceneObject(mesh, undefined, { position: [3 * at, 0, 0] }));
  const caps = capsOf(scene, IN_PLACE, [0, 0, 1, 0]);
  const area = caps.reduce((sum, cap) => sum + surfaceArea(cap.mesh, mat4.IDENTITY), 0);
  expect(caps).toHaveLength(2);
  expect(area).toBeCloseTo(900 * 4, 0);
  expect(new Set(caps.flatMap(({ parts }) => parts)).size).toBe(900);
});
