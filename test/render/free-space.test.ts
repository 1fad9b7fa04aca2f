import fc from "fast-check";
import { expect, it } from "vitest";
import { FreeSpace } from "../../src/render/free-space.js";

it("finds the same first fit as a search of every place", () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.option(fc.nat(), { freq: 2 })), {
    size: "large",
  });
  const holds = (actions) => {
    const space = new FreeSpace(3, 64);
    const map = [..."###".padEnd(64, ".")];
    const blocks = [];
    for (const [length, freed] of actions) {
      if (freed !== null && blocks.length > 0) {
        const [[start, end]] = blocks.splice(freed % blocks.length, 1);
        space.release(start, end);
        map.fill(".", start, end);
      }
      const start = map.join("").indexOf(".".repeat(length));
      expect(space.firstFit(length) ?? -1).toBe(start);
      if (start < 0) continue;
      space.take(start, length);
      map.fill("#", start, start + length);
      blocks.push([start, start + length]);
    }
  };
  fc.assert(fc.property(steps, holds), { seed: 1 });
});
