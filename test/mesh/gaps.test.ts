import { afterEach, describe, expect, it } from "vitest";
import { Camera, createMaterial, Mesh, SceneObject } from "../../src/index.js";
import { covered, differing, draw, drawOnce, renderer } from "../render/stage.js";
import { sceneOf } from "../support/scene.js";

/** Three triangles side by side, each with its own corners, colour and material. */
const POSITIONS = [-1.5, -0.5, 0.5].flatMap((x) => [x, 0, 0, x + 1, 0, 0, x, 1, 0]);
const withGap = (vertex, value = Number.NaN) => POSITIONS.with(3 * vertex + 1, value);
const materials = [1, 0.6, 0.3].map((level) => createMaterial({ color: [level, level, level] }));

function row(positions, triangles = [0, 1, 2]) {
  return new Mesh({
    positions,
    indices: triangles.flatMap((at) => [3 * at, 3 * at + 1, 3 * at + 2]),
    colors: { values: ["#f00", "#0f0", "#00f"], indices: triangles.flatMap((at) => [at, at, at]) },
    materialIndices: triangles,
    parts: { names: ["a", "b", "c"], indices: Uint32Array.from(triangles) },
  });
}
const view = [new Camera(), [40, 40]];
const picture = (mesh) => drawOnce(sceneOf(new SceneObject(mesh, materials)), ...view);

it.each([Number.NaN, Infinity, -Infinity, null])("leaves out only the triangle with a vertex at %s", (value) => {
  const [mesh, expected] = [row(withGap(4, value)), row(POSITIONS, [0, 2])];
  expect(mesh).toMatchObject({ count: 2, bounds: expected.bounds, radius: expected.radius });
  expect([...mesh.attributes.parts.indices]).toEqual([0, 2]);
  expect(covered(picture(mesh))).toBeGreaterThan(100);
  expect(differing(picture(mesh), picture(expected))).toBe(0);
});

it("leaves out lines and points too, or everything", () => {
  const count = (primitive, positions) => new Mesh({ primitive, positions }).count;
  expect([count("lines", withGap(2)), count("points", withGap(2))]).toEqual([3, 8]);
  expect(new Mesh({ positions: POSITIONS.map(() => Number.NaN) })).toMatchObject({ count: 0, radius: 0 });
});

it("keeps no NaN, even for a vertex that nothing uses", () => {
  expect(row(withGap(4), [0, 2]).positions.every(Number.isFinite)).toBe(true);
});

describe("a pose", () => {
  const object = new SceneObject(row(POSITIONS), materials);
  const scene = sceneOf(object);
  afterEach(() => renderer.forget(scene));

  it.each([
    ["whole", POSITIONS],
    ["holed", withGap(0)],
  ])("of a %s mesh has its own gaps, frame after frame", (_, start) => {
    object.mesh = row(start);
    const frames = [
      [withGap(0), [1, 2]],
      [withGap(4), [0, 2]],
      [POSITIONS, [0, 1, 2]],
      [withGap(0).with(24, Infinity), [1]],
      [withGap(0), [1, 2]],
    ];
    for (const [positions, shown] of frames) {
      object.mesh = object.mesh.deformed(positions);
      expect(differing(draw(scene, ...view), picture(row(POSITIONS, shown)))).toBe(0);
    }
  });

  it("with the same gaps shares its mesh's primitives", () => {
    const mesh = row(withGap(0));
    const pose = mesh.deformed(withGap(0).map((value) => 2 * value));
    expect(pose.rest).toBe(mesh);
    expect(pose.indices).toBe(mesh.indices);
  });
});
