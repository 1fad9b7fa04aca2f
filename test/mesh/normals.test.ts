import { expect, it } from "vitest";
import { cube, cylinder, Mesh, sphere, vec3 } from "../../src/index.js";
import { normalsOf } from "../../src/mesh/normals.js";
import { unpackAxis } from "../../src/mesh/packed-normal.js";

/** Each corner's position and normal, with the face's own normal. */
function cornersOf(mesh) {
  const { values, perCorner } = normalsOf(mesh);
  return Array.from(mesh.indices, (vertex, corner) => {
    const [a, b, c] = [0, 1, 2].map((place) => mesh.vertex(mesh.indices[corner - (corner % 3) + place]));
    const normal = [0, 1, 2].map((axis) => unpackAxis(values[perCorner ? corner : vertex], axis));
    return {
      position: mesh.vertex(vertex),
      normal,
      face: vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a))),
    };
  });
}

const bare = ({ positions, indices }, more) => new Mesh({ positions, indices, ...more });
const worst = (corners, expected) => Math.min(...corners.map((corner) => vec3.cosine(corner.normal, expected(corner))));

it("keeps a cube sharp", () => expect(worst(cornersOf(bare(cube())), ({ face }) => face)).toBeCloseTo(1, 6));

it("smooths a ball, across its seam too", () => {
  expect(worst(cornersOf(bare(sphere())), ({ position }) => position)).toBeGreaterThan(0.998);
});

it("rounds a cylinder's side evenly and leaves its ends flat", () => {
  const expected = ({ face, position }) => (Math.abs(face[1]) > 0.9 ? face : [position[0], 0, position[2]]);
  expect(worst(cornersOf(bare(cylinder(12))), expected)).toBeGreaterThan(0.9999);
});

it("smooths over triangles that are wound backwards", () => {
  const { positions, indices } = sphere();
  const mixed = indices.map((_, corner) => indices[corner % 6 < 3 ? corner : corner + 2 - 2 * (corner % 3)]);
  const outwards = ({ face, position }) => vec3.scale(position, vec3.dot(face, position));
  expect(worst(cornersOf(bare({ positions, indices: mixed })), outwards)).toBeGreaterThan(0.998);
});

it("follows smoothing groups at any angle", () => {
  const grouped = (mask) => cornersOf(bare(cube(), { smoothingGroups: new Uint32Array(12).fill(mask) }));
  expect(worst(grouped(4), ({ position }) => position)).toBeGreaterThan(0.9999);
  expect(worst(grouped(0), ({ face }) => face)).toBeGreaterThan(0.9999);
});

it("keeps given normals, and computes those that are zero", () => {
  const normals = { values: Float32Array.of(0, 0, 0, 3, 0, 4), indices: Uint32Array.of(1, 0, 0) };
  const [given, computed] = cornersOf(new Mesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], normals }));
  expect(vec3.distance(given.normal, [0.6, 0, 0.8])).toBeLessThan(0.002);
  expect(vec3.distance(computed.normal, [0, 0, 1])).toBe(0);
});

it("keeps a knife's edge sharp", () => {
  const blade = new Mesh({
    positions: [0, 0, 0, 0, 0, 1, 5, 1, 0, 5, -1, 0],
    indices: Uint32Array.of(0, 1, 2, 1, 0, 3),
  });
  expect(worst(cornersOf(blade), ({ face }) => face)).toBeGreaterThan(0.9999);
});
