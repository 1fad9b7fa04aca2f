import fc from "fast-check";
import { expect, it } from "vitest";
import { Decimal, readDecimal } from "../../src/formats/decimal.js";

function read(text, allowed = Decimal.comma | Decimal.exponent) {
  const target = Float64Array.of(Number.NaN);
  const end = readDecimal(Buffer.from(`#${text}`), 1, target, 0, allowed);
  return [target[0], text.slice(end - 1)];
}

it("agrees with Number, exactly up to 15 digits and to the last few bits beyond", () => {
  const texts = fc.stringMatching(/^[-+]?(\d{1,24}(\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?$/);
  const agrees = (text) => {
    const [[value, rest], exact] = [read(text), Number(text)];
    const isShort = text.replace(/e.*|\D/gi, "").length <= 15;
    expect(rest).toBe("");
    expect(Math.abs(value - exact)).toBeLessThanOrEqual(isShort ? 0 : 2e-15 * Math.abs(exact));
  };
  fc.assert(fc.property(texts, agrees), { seed: 1, numRuns: 3000 });
});

it.each([
  ["1,5e2;", Decimal.comma | Decimal.exponent, 150, ";"],
  ["1,5", Decimal.exponent, 1, ",5"],
  ["1E5", Decimal.comma, 1, "E5"],
  ["2e+", Decimal.exponent, 2, "e+"],
  ["-0", 0, -0, ""],
  ["-.", 0, Number.NaN, "-."],
])("reads %s only as far as is allowed", (text, allowed, value, rest) => {
  expect(read(text, allowed)).toEqual([value, rest]);
});
