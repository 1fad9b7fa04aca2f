import fc from "fast-check";
import { expect, it } from "vitest";
import { firstInUpperHalf, SPREAD, sortByCodes } from "../../src/mesh/morton.js";

it("puts two zeros after each bit of a cell's number", () => {
  expect([SPREAD[0b1011], SPREAD[1023]]).toEqual([0b001_000_001_001, 0o1111111111]);
});

it("sorts items by their codes, and keeps the order of those with one code", () => {
  const codeLists = fc.array(fc.oneof(fc.nat(3), fc.nat(2 ** 30 - 1)), { maxLength: 200 });
  const isSorted = (codes) => {
    const [items, sorted] = [Uint32Array.from(codes.keys()), new Uint32Array(codes.length)];
    sortByCodes(items, Uint32Array.from(codes), sorted);
    expect([...items]).toEqual([...codes.keys()].sort((a, b) => codes[a] - codes[b]));
    expect([...sorted]).toEqual([...items].map((item) => codes[item]));
  };
  fc.assert(fc.property(codeLists, isSorted), { seed: 1 });
});

it("splits a range where space is halved, and not in its middle", () => {
  const codes = Uint32Array.of(0b000, 0b001, 0b010, 0b010, 0b011, 0b100);
  expect([firstInUpperHalf(codes, 0, 5), firstInUpperHalf(codes, 0, 4), firstInUpperHalf(codes, 2, 4)]).toEqual([
    5, 2, 4,
  ]);
});
