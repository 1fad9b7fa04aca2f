import { expect, it } from "vitest";
import { sourcesIn } from "../support/sources.js";

const KIND = `"(triangles|lines|points|cloud|splats)"`;
const ASKS = new RegExp(
  [
    `\\b(primitive|kind) [!=]== ${KIND}`,
    `\\bmesh\\.kind [!=]==`,
    `\\bswitch \\(\\S*\\b(primitive|mesh\\.kind)\\)`,
    `\\.holds\\(${KIND}`,
    `\\binstanceof (Cloud|SplatSet)\\b`,
    `"(positions|indices|blocks|splats)" in `,
    `\\b(is|has)(Surface|Clouds|Splats)\\b`,
  ].join("|"),
);

// Other code uses what all kinds have in common, `surfacesOf`, or a table with a row for each kind. The kernel has no geometry, only records.
it("asks for a geometry's kind on at most eight lines", () => {
  const asking = sourcesIn("src")
    .filter(({ name }) => !name.startsWith("src/kernel/"))
    .flatMap(({ name, text }) => text.split("\n").flatMap((line, at) => (ASKS.test(line) ? `${name}:${at + 1}` : [])));
  expect(asking).toContainEqual(expect.stringContaining("src/mesh/geometry.ts"));
  expect(asking.length, asking.join("\n")).toBeLessThanOrEqual(8);
});
