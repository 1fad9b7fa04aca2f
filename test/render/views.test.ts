import { describe, expect, it } from "vitest";
import { linearToByte } from "../../src/image/color.js";
import { cube, Framebuffer, Mesh, plane, SceneObject, sphere } from "../../src/index.js";
import { legendOf } from "../../src/scene/color-by.js";
import { partsOf } from "../../src/scene/parts.js";
import { asText, card, draw, glowing, matte, pixelCamera, renderer, sceneOf } from "./stage.js";

const SIZE = [6, 2];
const camera = pixelCamera(...SIZE);
const RED = [255, 0, 0, 255];

/** Three squares in a row, in one mesh, each two pixels wide. */
function row(more = {}) {
  const positions = [0, 2, 4, 6].flatMap((x) => [x, 0, 0, x, -2, 0]);
  const indices = Uint32Array.from([0, 2, 4].flatMap((at) => [at, at + 1, at + 3, at, at + 3, at + 2]));
  const parts = { names: ["left", "middle", "right"], indices: Uint32Array.of(0, 0, 1, 1, 2, 2) };
  return sceneOf(new SceneObject(new Mesh({ positions, indices, parts, ...more }), glowing([1, 0, 0])));
}

describe("parts", () => {
  it("hides, tints and moves them for one view and not for the next", () => {
    const scene = row();
    const parts = new Map([
      [0, { tint: [0, 0, 1] }],
      [1, { hidden: true }],
      [2, { offset: [-1, 1, 0] }],
    ]);
    const changed = draw(scene, camera, SIZE, { parts, mode: "unlit" });
    expect(asText(changed)).toEqual(["##.##.", "##...."]);
    expect([changed.pixelAt(0, 0), changed.pixelAt(3, 0)]).toEqual([[0, 0, 255, 255], RED]);
    const plain = draw(scene, camera, SIZE);
    expect(new Set(plain.pixels)).toEqual(new Set([0xff0000ff]));
  });

  it("hides them from rays too", () => {
    const picture = draw(row(), camera, SIZE, { parts: new Map([[1, { hidden: true }]]), mode: "raytrace" });
    expect(asText(picture)).toEqual(["##..##", "##..##"]);
  });

  it("picks the part under a pixel, whether or not its mesh has been taken apart", () => {
    const scene = row();
    const nameAt = (x, options) => renderer.pick(scene, camera, { width: 6, height: 2 }, [x, 0.5], options)?.part.name;
    expect([0.5, 2.5, 5.5].map((x) => nameAt(x))).toEqual(["left", "middle", "right"]);
    const parts = new Map([[1, { hidden: true }]]);
    expect([0.5, 2.5, 5.5].map((x) => nameAt(x, { parts }))).toEqual(["left", undefined, "right"]);
    expect(partsOf(scene).map(({ triangles }) => triangles)).toEqual([2, 2, 2]);
  });
});

describe("colouring by a value", () => {
  const expectScale = (picture, { colorAt }, fractions) =>
    fractions.forEach((fraction, x) => {
      const wanted = colorAt(fraction).map(linearToByte);
      for (const channel of [0, 1, 2])
        expect(Math.abs(picture.pixelAt(x, 0)[channel] - wanted[channel])).toBeLessThan(2);
    });
  const centers = [0, 1, 2, 3, 4, 5].map((x) => (x + 0.5) / 6);

  it("shows height along the up axis, and leaves the scene as it is", () => {
    const scene = row();
    const picture = draw(scene, camera, SIZE, { mode: "unlit", colorBy: "height", up: "x" });
    expectScale(picture, legendOf(scene, "height", "x"), centers);
    expect(draw(scene, camera, SIZE).pixelAt(0, 0)).toEqual(RED);
  });

  it("blends a property across triangles, and gives points their own values", () => {
    const properties = new Map([["heat", [30, 30, 20, 20, 10, 10, 0, 0]]]);
    const scene = row({ properties });
    expectScale(
      draw(scene, camera, SIZE, { mode: "unlit", colorBy: "heat" }),
      legendOf(scene, "heat"),
      centers.toReversed(),
    );
    const positions = [0.5, -0.5, 0, 1.5, -0.5, 0, 2.5, -0.5, 0];
    const heat = new Map([["heat", [10, 30, 14]]]);
    const cloud = sceneOf(new SceneObject(new Mesh({ primitive: "points", positions, properties: heat })));
    expectScale(draw(cloud, camera, SIZE, { mode: "unlit", colorBy: "heat" }), legendOf(cloud, "heat"), [0, 1, 0.2]);
  });
});

it("draws any moment of an animation without moving the scene", () => {
  const square = card([0, -2, 2, 0], 0, glowing());
  const scene = sceneOf(square);
  const apply = (seconds, pose) => pose.transformOf(square).set({ position: [seconds, 0, 0] });
  scene.animations.push({ name: "slide", duration: 5, apply });
  const rows = [4, 2, undefined].map((time) => asText(draw(scene, camera, SIZE, { time }))[0]);
  expect(rows).toEqual(["....##", "..##..", "##...."]);
  expect(square.transform.version).toBe(0);
});

describe("the plan", () => {
  const planOf = (mesh, material, options) =>
    renderer.plan(sceneOf(new SceneObject(mesh, material)), { shadows: false, ...options });

  it("casts rays only for shadows, glass, curved mirrors and ray tracing", () => {
    const mirror = matte([1, 1, 1], { reflect: 0.5 });
    const glass = matte([1, 1, 1], { opacity: 0.5 });
    expect(planOf(cube(), matte()).castsRays).toBe(false);
    expect(planOf(plane(), mirror)).toMatchObject({ castsRays: false, mirrorPlanes: [expect.anything()] });
    expect(planOf(cube(), glass, { mode: "normals" }).castsRays).toBe(false);
    expect(planOf(cube(), glass).castsRays).toBe(true);
    expect(planOf(sphere(), mirror).castsRays).toBe(true);
    expect(planOf(cube(), matte(), { shadows: true }).castsRays).toBe(true);
    expect(planOf(cube(), matte(), { mode: "raytrace" }).castsRays).toBe(true);
  });

  it("is prepared for in steps, and only once", async () => {
    const scene = sceneOf(new SceneObject(sphere()));
    expect(renderer.isPrepared(scene, { shadows: false })).toBe(false);
    await renderer.prepare(scene, undefined, { shadows: false });
    expect([false, true].map((shadows) => renderer.isPrepared(scene, { shadows }))).toEqual([true, false]);
    const picture = new Framebuffer(...SIZE);
    await Promise.all([1, 2].map(() => renderer.draw(scene, camera, picture, { shadows: true, aa: 1 })));
    expect(renderer.isPrepared(scene, { shadows: true })).toBe(true);
    expect(picture.pixels).toEqual(draw(scene, camera, SIZE, { shadows: true }).pixels);
  });
});

describe.each(["phong", "raytrace"])("many see-through surfaces in %s", (mode) => {
  const behind = (count, material) =>
    sceneOf(
      card([0, -2, 6, 0], -20, glowing()),
      ...Array.from({ length: count }, (_, pane) => card([0, -2, 6, 0], (-19 * pane) / count, material)),
    );

  it("lets 37% through a hundred panes of 1%", () => {
    const picture = draw(behind(100, glowing([0, 0, 0], { opacity: 0.01 })), camera, SIZE, { mode, aa: 4 });
    expect(picture.pixelAt(3, 1)[0]).toBe(linearToByte(0.99 ** 100));
  });

  it("sees through the holes of five hundred leaves", () => {
    const image = { width: 1, height: 1, data: Uint8Array.of(0, 0, 0, 0) };
    const picture = draw(behind(500, glowing([1, 1, 1], { alpha: "mask", texture: { image } })), camera, SIZE, {
      mode,
    });
    expect(new Set(picture.pixels)).toEqual(new Set([0xffffffff]));
  });
});

it("takes colours in any of the library's forms, and names an option that it cannot use", () => {
  const scene = sceneOf(card([0, -2, 2, 0], 0, glowing()));
  for (const background of ["#ff0000", 0xff0000, [255, 0, 0]]) {
    expect(draw(scene, camera, SIZE, { background }).pixelAt(5, 0)).toEqual(RED);
  }
  expect(() => draw(scene, camera, SIZE, { background: "red" })).toThrow(/^background must be a colour/);
  expect(() => draw(scene, camera, SIZE, { section: [0, 1, 0] })).toThrow(/^section must be 4 finite numbers/);
  expect(() => draw(scene, camera, SIZE, { environment: "sky.hdr" })).toThrow(/^environment must be one of "studio"/);
});

it("shows a mesh's new colours and positions, in either order, without uploading it again", () => {
  const positions = (left) => [left, 0, 0, left, -2, 0, left + 2, -2, 0, left + 2, 0, 0];
  const all = (color) => Array(4).fill(color);
  const square = new SceneObject(
    new Mesh({ positions: positions(0), indices: [0, 1, 2, 0, 2, 3], colors: all("#00ff00") }),
  );
  const scene = sceneOf(square);
  const shown = (mesh, x) => {
    square.mesh = mesh;
    return [draw(scene, camera, SIZE, { mode: "unlit" }).pixelAt(x, 0), renderer.memoryInUse];
  };
  const [first, bytes] = shown(square.mesh.recolored(all("#ff0000")), 0);
  expect(first).toEqual(RED);
  expect(shown(square.mesh.deformed(positions(4)), 5)).toEqual([RED, bytes]);
  expect(shown(square.mesh.recolored(all("#0000ff")), 5)).toEqual([[0, 0, 255, 255], bytes]);
});
