import { expect, it } from "vitest";
import { geometryOf } from "../../src/mesh/geometry.js";
import { facesOf, findTopology } from "../../src/mesh/topology/index.js";
import { findShells } from "../../src/mesh/topology/shells.js";
import { isSimple } from "../../src/mesh/volume/simple.js";
import { lathe, mapped, soup } from "../support/solids.js";

/** A ring with a square section, of which one vertex on top is pushed down to this height. The bottom is at 0. */
function dentedRing(height) {
  const ring = lathe(
    [
      [10, 0],
      [12, 0],
      [12, 1],
      [11.01, 1],
      [11, 1],
      [10.99, 1],
      [10, 1],
    ],
    400,
  );
  const dented = mapped(ring, ([x, y, z]) => [x, y, x === 11 && y === 0 ? height : z]);
  return findShells(findTopology(facesOf(geometryOf(soup(dented)))).patches)[0];
}

it("sees a large shell pass through itself in a spot far smaller than the gaps between its rays", () => {
  expect([0.01, -0.01].map((height) => isSimple(dentedRing(height)))).toEqual([true, false]);
});
