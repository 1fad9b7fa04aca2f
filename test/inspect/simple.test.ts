import { expect, it } from "vitest";
import { Budget } from "../../src/inspect/volume/budget.js";
import { enclosedSpace } from "../../src/inspect/volume/index.js";
import { isSimple } from "../../src/inspect/volume/simple.js";
import * as mat4 from "../../src/math/mat4.js";
import * as vec3 from "../../src/math/vec3.js";
import { geometryOf } from "../../src/mesh/geometry.js";
import { Mesh } from "../../src/mesh/mesh.js";
import { facesOf, findTopology } from "../../src/mesh/topology/index.js";
import { findShells } from "../../src/mesh/topology/shells.js";

/** A closed grid of quadrilaterals, at a slant. `place` gives the point at each step along it and round it. */
function patchesOf(rings, sides, place) {
  const [positions, indices] = [new Float64Array(3 * rings * sides), new Uint32Array(6 * rings * sides)];
  const at = (ring, side) => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      positions.set(vec3.rotate(place(ring, side), [0.6, 0, 0.8], 0.7), 3 * at(ring, side));
      const [a, b, c, d] = [at(ring, side), at(ring + 1, side), at(ring + 1, side + 1), at(ring, side + 1)];
      indices.set([a, b, c, a, c, d], 6 * at(ring, side));
    }
  }
  return findTopology(facesOf(geometryOf(new Mesh({ positions, indices })))).patches;
}

const turned = (reach, angle, z) => [reach * Math.cos(angle), reach * Math.sin(angle), z];

/** A ring with a square section, of which one vertex on top is pushed down to this height. The bottom is at 0. */
function dentedRing(rings, height) {
  const section = [10, 12, 12, 11.01, 11, 10.99, 10];
  const place = (ring, side) =>
    turned(section[side], (2 * Math.PI * ring) / rings, side < 2 ? 0 : ring === 9 && side === 4 ? height : 1);
  return findShells(patchesOf(rings, section.length, place))[0];
}

it.each([400, 20_000])("sees a ring of %d thin slices pass through itself in one tiny spot", (rings) => {
  expect([0.01, -0.01].map((height) => isSimple(dentedRing(rings, height), new Budget(14 * rings)))).toEqual([
    true,
    false,
  ]);
});

it("counts a small overlap once in a shell of 270,000 triangles", () => {
  // A tube that goes round twice. The middles of its two turns are 3 apart, but close in at one place.
  const [rings, sides] = [4200, 32];
  const coil = (closest) =>
    patchesOf(rings, sides, (ring, side) => {
      const [along, around] = [(2 * Math.PI * ring) / rings, (2 * Math.PI * side) / sides];
      const apart = 1.5 - (1.5 - closest / 2) * Math.exp(-((Math.sin(along) / 0.02) ** 2));
      return turned(
        30 + apart * Math.sin(along) + Math.cos(around),
        2 * along,
        apart * Math.cos(along) + Math.sin(around),
      );
    });
  const [clear, overlapping] = [coil(2.001), coil(1.999)];
  expect([clear, overlapping].map((patches) => isSimple(findShells(patches)[0], new Budget(0)))).toEqual([true, false]);
  const deep = coil(1.5);
  const twice = findShells(deep)[0].volume - enclosedSpace([{ patches: deep, places: [mat4.IDENTITY] }]).volume;
  expect(twice).toBeCloseTo(lensVolume(1.5), 1);
}, 120_000);

/** What the two turns share: the lens between two circles of radius 1, summed along the ring. */
function lensVolume(closest) {
  let volume = 0;
  for (let along = -0.05; along < 0.05; along += 1e-4) {
    const half = Math.min(1, 1.5 - (1.5 - closest / 2) * Math.exp(-((Math.sin(along) / 0.02) ** 2)));
    volume += 2 * (Math.acos(half) - half * Math.sqrt(1 - half * half)) * 60 * 1e-4;
  }
  return volume;
}
