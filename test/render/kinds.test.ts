// Each kind of geometry against each feature that has to work on all of them.
import { describe, expect, it } from "vitest";
import { srgbToLinear } from "../../src/image/color.js";
import { Camera, createMaterial, Mesh, SceneObject, vec4 } from "../../src/index.js";
import { CloudBuilder } from "../../src/mesh/cloud-builder.js";
import { packBatch } from "../../src/mesh/cloud-pack.js";
import { splat, splatObject } from "../support/splats.js";
import { card, differing, draw, glowing, matte, renderer, sceneOf } from "./stage.js";

const SIDE = 64;
const along = (step) => (2 * step) / (SIDE - 1) - 1;
const GRID = Array.from({ length: SIDE * SIDE }, (_, at) => [along(at % SIDE), along(Math.floor(at / SIDE)), 0]);
const ROWS = Array.from({ length: SIDE }, (_, row) => [-1, along(row), 0, 1, along(row), 0]);
const ofMesh = (primitive, vertices) => new Mesh({ primitive, positions: vertices.flat() });

function cloudOf(places) {
  const builder = new CloudBuilder();
  const [positions, colors] = [Float64Array.from(places.flat()), new Uint8Array(3 * places.length).fill(255)];
  builder.add(packBatch({ count: places.length, positions, colors, properties: new Map() }));
  return builder.build();
}

/** Each is a white square from -1 to 1 in z = 0, dense enough to have no gaps. */
const KINDS = {
  triangles: card([-1, -1, 1, 1], 0).mesh,
  lines: ofMesh("lines", ROWS),
  points: ofMesh("points", GRID),
  cloud: cloudOf(GRID),
  splats: splatObject(GRID.map((center) => splat({ center, scale: [0.03, 0.03, 0.001] }))).mesh,
};

/** Turned, stretched and moved, so that its own coordinates are not the world's. It spans x 2 to 6 and y -1 to 3. */
const PLACE = { name: "it", position: [4, 1, -1], rotation: [0, 0, Math.PI / 2], scale: 2 };
const FRONT = new Camera({ position: [4, 1, 12], target: [4, 1, -1], fov: 0.5 });
const SIZE = [48, 48];

/** Which of red, green and blue are bright at a place in the world, such as "rg" for yellow. */
function hueAt(picture, camera, place) {
  const [x, y] = camera.project(place, picture).map(Math.floor);
  const levels = picture.pixelAt(x, y).slice(0, 3);
  return [..."rgb"].filter((_, channel) => levels[channel] > Math.max(90, 0.72 * Math.max(...levels))).join("");
}

/** The hues of its upper left, upper right, lower left and lower right. */
function quarters(scene, options = {}) {
  const picture = draw(scene, FRONT, SIZE, { background: [0, 0, 0], ...options });
  return [2, 0].flatMap((y) => [3, 5].map((x) => hueAt(picture, FRONT, [x, y, -1])));
}

const [WHITE, NOTHING] = ["rgb", ""];
const SMOOTH = { metallic: 0, roughness: 0 };
const PANES = {
  veil: glowing([1, 0, 0], { opacity: 0.7, ior: 1 }),
  glass: createMaterial({ ...SMOOTH, color: [1, 0.05, 0.05], transmission: 1 }),
};

const MIRROR = matte([0, 0, 0], { reflect: 0.9 });
/** The others draw diagrams, in which a mirror is a surface like any other. */
const LIT_MODES = ["phong", "gouraud", "flat", "splats", "raytrace", "pbr", "pathtrace"];

describe.each(Object.entries(KINDS))("%s", (kind, geometry) => {
  const object = (place = {}) => new SceneObject(geometry, glowing(), { ...PLACE, ...place });
  const inDark = { background: [0, 0, 0], environment: [0, 0, 0], samples: 64 };

  it("is of its own kind, and shows where it is placed", () => {
    expect(geometry.kind).toBe(kind);
    expect(quarters(sceneOf(object()))).toEqual([WHITE, WHITE, WHITE, WHITE]);
  });

  it.each([
    [undefined, "veil"],
    ["raytrace", "veil"],
    ["pbr", "veil"],
    ["pbr", "glass"],
    ["pathtrace", "veil"],
    ["pathtrace", "glass"],
  ])("in mode %s is tinted by a red %s in front of it, but not by one behind it", (mode, pane) => {
    const pictureOf = (...nodes) => draw(sceneOf(...nodes), FRONT, SIZE, { mode, ...inDark });
    const leftHalf = (z) => card([1, -2, 4, 4], z, PANES[pane]);
    const seen = (picture) => picture.pixelAt(...FRONT.project([3, 1, -1], picture).slice(0, 2).map(Math.floor));
    const [behind, alone] = [pictureOf(object(), leftHalf(0)), pictureOf(leftHalf(0))];
    expect([3, 5].map((x) => hueAt(behind, FRONT, [x, 1, -1]))).toEqual(["r", WHITE]);
    // The pane alone is darker, so the light comes through it.
    expect(seen(behind)[0] + seen(behind)[1]).toBeGreaterThan(seen(alone)[0] + seen(alone)[1] + 100);
    expect(hueAt(pictureOf(object(), leftHalf(-2)), FRONT, [3, 1, -1])).toBe(WHITE);

    const wall = () => card([1, -2, 4, 4], 1.5, glowing([0, 0, 0]));
    expect(seen(pictureOf(object(), wall(), leftHalf(2)))[1]).toBeLessThan(10);
  });

  it.each(LIT_MODES)("in mode %s shows in a flat mirror, but not from behind the mirror", (mode) => {
    // The camera looks away from it, at a mirror in z = 6. Its image is then in z = 13.
    const camera = new Camera({ position: [4, 1, 0], target: [4, 1, 6], fov: 0.5 });
    const mirror = () => card([-9, -9, 9, 9], 6, MIRROR);
    const imageOf = (nodes, options = {}) => {
      const picture = draw(sceneOf(mirror(), ...nodes), camera, SIZE, { ...inDark, samples: 16, mode, ...options });
      return [3, 5, 6.8].map((x) => hueAt(picture, camera, [x, 1, 13]));
    };
    expect(imageOf([object()])).toEqual([WHITE, WHITE, NOTHING]);
    expect(imageOf([object({ position: [4, 1, 8] })])).toEqual([NOTHING, NOTHING, NOTHING]);
    expect(imageOf([object()], { section: vec4.plane([0, 0, 1], [0, 0, -0.5]) })).toEqual([NOTHING, NOTHING, NOTHING]);
    expect(imageOf([object(), card([1, -2, 4, 4], -0.2, PANES.veil)])).toEqual(["r", WHITE, NOTHING]);
    expect(imageOf([object(), card([1, -2, 4, 4], -0.2, glowing([0, 0, 1]))])).toEqual(["b", WHITE, NOTHING]);
  });

  it.each(["phong", "pbr", "pathtrace"])("in mode %s shows by way of two mirrors, as much as they reflect", (mode) => {
    // A periscope: the camera at z = 12 and x = 14 looks down -z, then along -x, and down -z again.
    const camera = new Camera({ position: [14, 1, 12], target: [14, 1, 6], fov: 0.05 });
    const seenIn = (material) => {
      const mirrors = [14, 4].map((x) => {
        const place = { position: [x, 1, 6], rotation: [0, -Math.PI / 4, 0] };
        return new SceneObject(card([-3, -3, 3, 3], 0).mesh, material, place);
      });
      const options = { ...inDark, mode, samples: 4, tone: "none", pointSize: 8 };
      const [plain, mirrored] = [FRONT, camera].map((eye, at) =>
        draw(sceneOf(object(), ...(at ? mirrors : [])), eye, [8, 8], options).pixelAt(4, 4),
      );
      return [0, 1, 2].map((channel) => srgbToLinear(mirrored[channel] / 255) / srgbToLinear(plain[channel] / 255));
    };
    expect(seenIn(matte([0, 0, 0], { reflect: 0.5 }))).toEqual(Array(3).fill(expect.closeTo(0.25, 1)));
    if (mode === "phong") return;
    const gold = createMaterial({ model: "physical", color: [1, 0.7, 0.3], metallic: 1, roughness: 0 });
    expect(seenIn(gold)).toEqual([1, 0.49, 0.09].map((level) => expect.closeTo(level, 1)));
  });

  it("is cut by a section in the world, wherever it or its part has been moved", () => {
    const section = vec4.plane([1, 0, 0], [4, 0, 0]);
    expect(quarters(sceneOf(object()), { section })).toEqual([NOTHING, WHITE, NOTHING, WHITE]);
    const parts = new Map([[0, { offset: [7, 0, 0] }]]);
    const moved = sceneOf(object({ position: [-3, 1, -1] }));
    expect(quarters(moved, { section, parts })).toEqual([NOTHING, WHITE, NOTHING, WHITE]);
  });

  it("is cut by two planes at once", () => {
    const clipPlanes = [vec4.plane([1, 0, 0], [4, 0, 0]), vec4.plane([0, -1, 0], [0, 1, 0])];
    expect(quarters(sceneOf(object()), { clipPlanes })).toEqual([NOTHING, NOTHING, NOTHING, WHITE]);
  });

  const halves = () => [3, 5].map((x) => object({ name: `at ${x}`, position: [x, 1, -1], scale: [2, 0.9, 1] }));

  it("takes its part's tint", () => {
    const parts = new Map([[1, { tint: [0, 1, 0] }]]);
    const mode = kind === "splats" ? "splats" : "unlit";
    expect(quarters(sceneOf(...halves()), { parts, mode })).toEqual([WHITE, "g", WHITE, "g"]);
  });

  it("is hidden with its part, and by a nearer surface", () => {
    expect(quarters(sceneOf(...halves()), { parts: new Map([[0, { hidden: true }]]) })).toEqual([
      NOTHING,
      WHITE,
      NOTHING,
      WHITE,
    ]);
    expect(quarters(sceneOf(object(), card([1, 1, 7, 4], 0, glowing([0, 0, 1]))))).toEqual(["b", "b", WHITE, WHITE]);
  });

  it("is picked by a click, in front of every other kind, unless it is hidden or cut away", () => {
    const others = Object.values(KINDS).map(
      (other, at) => new SceneObject(other, glowing(), { ...PLACE, name: "other", position: [4, 1, -3 - at] }),
    );
    const scene = sceneOf(...halves(), ...others);
    const size = { width: SIZE[0], height: SIZE[1] };
    const click = (x, options = {}) =>
      renderer.pick(scene, FRONT, size, FRONT.project([x, 1, -1], size).slice(0, 2), options);
    for (const x of [3, 5]) {
      const { part, point } = click(x);
      expect([part.name, ...point]).toEqual([`at ${x}`, ...[x, 1, -1].map((value) => expect.closeTo(value, 0))]);
    }
    expect(click(3, { parts: new Map([[0, { hidden: true }]]) }).part.name).toBe("other");
    expect(click(3, { section: vec4.plane([0, 0, -1], [0, 0, -2]) }).part.name).toBe("other");
  });

  it.each([undefined, "pbr"])(
    "in mode %s is the same behind glass and in a mirror on any threads, and by rows",
    (mode) => {
      const floor = new SceneObject(card([-9, -9, 9, 9], 0).mesh, matte([0, 0, 0.2], { reflect: 0.7 }), {
        position: [4, -1.2, 0],
        rotation: [-Math.PI / 2, 0, 0],
      });
      const scene = sceneOf(object(), floor, card([1, -1, 4, 4], 0, PANES.veil));
      const camera = new Camera({ position: [5, 3, 12], target: [4, -1, -1], fov: 0.7 });
      const whole = draw(scene, camera, [80, 48], { mode, aa: 2 });
      expect(differing(whole, draw(scene, camera, [80, 48], { mode, aa: 2, threads: 3 }))).toBe(0);
      const pieced = draw(scene, camera, [80, 48], { mode, aa: 2, rows: [0, 13] });
      for (const row of [13, 30])
        renderer.render(scene, camera, pieced, { mode, aa: 2, shadows: false, rows: [row, row + 18] });
      expect(differing(whole, pieced, 1)).toBe(0);
    },
  );
});
