import fc from "fast-check";
import { expect, it } from "vitest";
import { boxOfPoints } from "../../src/math/bounds.js";
import * as mat4 from "../../src/math/mat4.js";
import { Transform } from "../../src/math/transform.js";
import * as vec3 from "../../src/math/vec3.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { expectClose, point, SEEDED, transformParts } from "../support/geometry.js";

it("counts only whole primitives among unindexed vertices", () => {
  const positions = Array.from({ length: 3 * 7 }, (_, at) => at);
  const counts = ["triangles", "lines", "points"].map((primitive) => new Mesh({ primitive, positions }).count);
  expect(counts).toEqual([2, 3, 7]);
});

it("keeps millimetres in survey coordinates", () => {
  const positions = [4_500_000.001, 0, 0, 4_500_000.002, 1, 0, 4_500_010, 0, 1];
  expectClose(new Mesh({ positions }).vertex(1), positions.slice(3, 6), 1e-6);
});

it("measures only the vertices in use", () => {
  const mesh = new Mesh({ positions: [0, 0, 0, 99, 99, 99, 6, 0, 0, 0, 8, 0], indices: Uint32Array.of(0, 2, 3) });
  expect(mesh).toMatchObject({ bounds: { min: [0, 0, 0], max: [6, 8, 0] }, origin: [3, 4, 0], radius: 5 });
});

it("can be empty", () => {
  expect(new Mesh({ positions: [] })).toMatchObject({ count: 0, origin: [0, 0, 0], radius: 0 });
});

it("gives the exact box and reach of its transformed vertices", () => {
  const check = (points, parts, center) => {
    const mesh = new Mesh({ primitive: "points", positions: points.flat() });
    const { matrix } = new Transform().set(parts);
    const moved = points.map((each) => mat4.transformPoint(matrix, each));
    const [box, expected] = [mesh.boundsAfter(matrix), boxOfPoints(moved.flat())];
    expectClose([...box.min, ...box.max], [...expected.min, ...expected.max], 1e-4);
    const reach = Math.max(...moved.map((each) => vec3.distance(each, center)));
    expect(mesh.reachAfter(matrix, center)).toBeCloseTo(reach, 3);
  };
  fc.assert(fc.property(fc.array(point, { minLength: 1 }), transformParts, point, check), SEEDED);
});

it("shares its indices with its poses, which all name it as their rest", () => {
  const rest = new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], solid: true });
  const pose = rest.deformed([0, 0, 0, 2, 0, 0, 0, 2, 0]).deformed([0, 0, 0, 4, 0, 0, 0, 4, 0]);
  expect(pose.rest).toBe(rest);
  expect(pose.indices).toBe(rest.indices);
  expect([rest.bounds.max, pose.bounds.max, pose.attributes.solid]).toEqual([[1, 1, 0], [4, 4, 0], false]);
});
