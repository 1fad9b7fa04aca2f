import fc from "fast-check";
import { expect, it } from "vitest";
import { Scanner } from "../../src/formats/scanner.js";

function scan(text) {
  const numbers = new Float64Array(8);
  const count = new Scanner({ name: "a", bytes: Buffer.from(text) }).numbers(numbers, 0, 8);
  return [...numbers.subarray(0, count)];
}

it("reads a number of up to 15 digits exactly as JavaScript does", () => {
  const number = fc.double({ min: -1e6, max: 1e6, noNaN: true });
  fc.assert(
    fc.property(number, fc.integer({ min: 0, max: 8 }), (value, places) => {
      const text = value.toFixed(places);
      expect(scan(text)).toEqual([Number(text)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("reads any double to within rounding", () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
      for (const text of [String(value), value.toExponential(20)]) {
        expect(Math.abs(scan(text)[0] - value)).toBeLessThanOrEqual(1e-15 * Math.abs(value));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.for([
  ["+1 .5 -.25 3. 1E+002", [1, 0.5, -0.25, 3, 100]],
  ["1,5 -0,25 1,5e1", [1.5, -0.25, 15]],
  ["1.5, 2, 3", [1.5, 2, 3]],
  ["\t1  2 # 3", [1, 2]],
  ["1 2#3", [1, 2]],
  ["1 \\\r\n 2\\\n3\n4", [1, 2, 3]],
  ["nan -inf -1.#IND00 -nan(ind) 1e999", [Number.NaN, Number.NaN, Number.NaN, Number.NaN, Infinity]],
])("reads %j", ([text, numbers]) => {
  expect(scan(text)).toEqual(numbers);
});

it.for(["-", "1.2.3", "1e", "1,2,3", "1,234.5", "0x10", "abc"])("refuses %j", (word) => {
  expect(() => scan(`0 ${word}`)).toThrow(`a:1: "${word}" is not a number`);
});
