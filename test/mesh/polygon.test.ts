import fc from "fast-check";
import { expect, it } from "vitest";
import * as vec3 from "../../src/math/vec3.js";
import { findEdges } from "../../src/mesh/edges.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { triangulateFans } from "../../src/mesh/polygon.js";
import { outlineEdges } from "../formats/reading.js";

function triangulate(points) {
  const positions = points.flat();
  const indices = Uint32Array.from(points.slice(2).flatMap((_, at) => [0, at + 1, at + 2]));
  const diagonals = triangulateFans(positions, indices, Uint32Array.of(0, points.length), []);
  const normals = points.slice(2).map((_, triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) => points[indices[3 * triangle + corner]]);
    return vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
  });
  return { mesh: new Mesh({ positions, indices, diagonals }), normals };
}

it("covers a star in any plane exactly, with every triangle facing its way", () => {
  const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 30 });
  const direction = fc.tuple(...Array(3).fill(fc.integer({ min: -3, max: 3 }))).filter((axis) => axis.some(Boolean));
  fc.assert(
    fc.property(radii, direction, (lengths, towards) => {
      const normal = vec3.normalize(towards);
      const step = (2 * Math.PI) / lengths.length;
      const points = lengths.map((length, at) =>
        vec3.rotate(vec3.scale(vec3.perpendicular(normal), length), normal, at * step),
      );
      const { mesh, normals } = triangulate(points);
      const areas = normals.map((each) => vec3.dot(each, normal) / 2);
      const whole = lengths.reduce((sum, length, at) => sum + (length * lengths.at(at - 1) * Math.sin(step)) / 2, 0);
      expect(Math.min(...areas)).toBeGreaterThan(-1e-9);
      expect(areas.reduce((a, b) => a + b)).toBeCloseTo(whole, 6);
      expect(outlineEdges(mesh)).toBe(lengths.length);
    }),
    { seed: 1 },
  );
});

it("keeps corners that lie along a side, so that neighbouring faces still meet it", () => {
  const outline = [
    [4, 4],
    [3, 4],
    [3, 1],
    [2, 1],
    [1, 1],
    [1, 4],
    [0, 4],
    [0, 2],
    [0, 0],
    [1, 0],
    [2, 0],
    [4, 0],
  ];
  const { mesh, normals } = triangulate(outline.map(([x, y]) => [x, y, 0]));
  expect(normals.reduce((sum, [, , z]) => sum + Math.abs(z) / 2, 0)).toBe(10);
  expect(findEdges(mesh.indices, mesh.vertexCount).open).toHaveLength(outline.length);
});

it("leaves a hole that an outline reaches by a bridge", () => {
  const outline = [
    [0, 0],
    [4, 0],
    [4, 4],
    [0, 4],
    [0, 0],
    [1, 1],
    [1, 3],
    [3, 3],
    [3, 1],
    [1, 1],
  ];
  const { normals } = triangulate(outline.map(([x, y]) => [x, y, 0]));
  expect(normals.reduce((sum, [, , z]) => sum + Math.abs(z) / 2, 0)).toBe(12);
});
