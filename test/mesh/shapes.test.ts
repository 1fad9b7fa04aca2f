import { describe, expect, it } from "vitest";
import * as vec3 from "../../src/math/vec3.js";
import { cone, cube, cylinder, knot, plane, sphere, torus } from "../../src/mesh/shapes.js";

const trianglesOf = (mesh) => Array.from({ length: mesh.count }, (_, at) => [...vec3.at(mesh.indices, at)]);
const edgesOf = (mesh) =>
  trianglesOf(mesh).flatMap((corners, triangle) =>
    corners.map((from, corner) => ({
      from: String(mesh.vertex(from)),
      to: String(mesh.vertex(corners[(corner + 1) % 3])),
      diagonal: (mesh.attributes.diagonals[triangle] >> corner) & 1,
    })),
  );

describe.each(Object.entries({ cube, sphere, cylinder, cone, torus, knot, plane }))("%s", (name, make) => {
  const mesh = make();

  it("fits the box from -1 to 1", () => {
    expect(Math.max(...mesh.bounds.max, ...mesh.bounds.min.map(Math.abs))).toBeCloseTo(1, 2);
  });

  it("is wound counter-clockwise as seen from where its normals point", () => {
    for (const corners of trianglesOf(mesh)) {
      const [a, b, c] = corners.map((vertex) => mesh.vertex(vertex));
      const facing = vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
      for (const at of corners)
        expect(vec3.cosine(facing, vec3.at(mesh.attributes.normals.values, at))).toBeGreaterThan(0.9);
    }
  });

  it("says that it is solid only if every edge is met exactly by its reverse", () => {
    const edges = edgesOf(mesh);
    const known = new Set(edges.map(({ from, to }) => `${from} ${to}`));
    expect(edges.every(({ from, to }) => known.has(`${to} ${from}`))).toBe(mesh.attributes.solid);
    expect(mesh.attributes.solid).toBe(name !== "plane");
  });
});

it.each([
  [cube, 8],
  [sphere, (4 / 3) * Math.PI],
  [cylinder, 2 * Math.PI],
  [cone, (2 / 3) * Math.PI],
  [torus, 2 * Math.PI ** 2 * 0.7 * 0.3 ** 2],
])("gives %o its volume", (make, volume) => {
  const mesh = make(96);
  const tetrahedra = trianglesOf(mesh).map((corners) => corners.map((vertex) => mesh.vertex(vertex)));
  expect(tetrahedra.reduce((sum, [a, b, c]) => sum + vec3.dot(a, vec3.cross(b, c)) / 6, 0) / volume).toBeCloseTo(1, 2);
});

it("leaves a cube 12 edges, each shared by two faces", () => {
  expect(edgesOf(cube()).filter(({ diagonal }) => !diagonal)).toHaveLength(24);
});

it("gives a sphere at least 2,000 triangles", () => {
  expect(sphere().count).toBeGreaterThanOrEqual(2000);
});
