import fc from "fast-check";
import { expect, it } from "vitest";
import { Workspace } from "../../src/kernel/workspace.js";

function run(reader, text, bound) {
  const { space, at } = Workspace.layOut({}, { text: Buffer.from(text), numbers: 1000 });
  const count = space.loader[reader](at.text, bound, at.numbers, 10);
  const numbers = reader.includes("Vertex") ? space.doubles(at.numbers, 3 * count) : space.ints(at.numbers, 3 * count);
  return { numbers: [...numbers], rest: text.slice(space.loader.runEnd() - at.text) };
}

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(..."00123456789"), minLength, maxLength, size: "max" });

it("reads a decimal of up to 15 digits exactly, and a longer one to within rounding", () => {
  const parts = fc.tuple(fc.constantFrom("", "-"), digits(1, 12), digits(0, 30), fc.constantFrom("", "e+05", "E-7"));
  const check = ([sign, whole, fraction, exponent]) => {
    const word = `${sign}${whole}.${fraction}${exponent}`;
    const inObj = run("readVertexLines", `v 1 ${word} 2\n`, 1e30).numbers;
    expect(run("readVertexElements", `<vertex x="1" y="${word}" z="2"/>`, 1e30).numbers).toEqual(inObj);
    if (whole.length + fraction.length <= 15) expect(inObj).toEqual([1, Number(word), 2]);
    else expect(Math.abs(inObj[1] - Number(word))).toBeLessThanOrEqual(4e-16 * Math.abs(Number(word)));
  };
  fc.assert(fc.property(parts, check), { seed: 1, numRuns: 500 });
});

it("reads indices of one to nine digits", () => {
  for (let length = 1; length <= 9; length++) {
    const index = Number("918273645".slice(0, length));
    expect(run("readFaceLines", `f ${index} 1 ${index}\r\n`, 1e9).numbers).toEqual([index - 1, 0, index - 1]);
  }
});

it.for([
  "f 1 2 0\n",
  "f 1 2 4\n",
  "f 1 2 -1\n",
  "f 1 2 3 1\n",
  "f 1 2\n",
  "f 1 2 3",
  "f 1/1 2 3\n",
  "f 1 2 4294967297\n",
  "f 1 2 3:\n",
  "f 1 2 3é\n",
])("leaves %j to the reader of statements", (line) => {
  expect(run("readFaceLines", `f 3 2 1\n${line}`, 3)).toEqual({ numbers: [2, 1, 0], rest: line });
});

it.for(["1e31", "1e", "1e400", "-", ".", "1.2.3", "1,5", "nan", "3 4"])("leaves a vertex that ends in %j", (word) => {
  const line = `v 1 2 ${word}\n`;
  expect(run("readVertexLines", `v .5 -2 3.\n${line}`, 1e30)).toEqual({ numbers: [0.5, -2, 3], rest: line });
});

it("does not read on into what a longer text left in the memory", () => {
  run("readFaceLines", "f 1 2 3\nf 1 2 3\n", 3);
  expect(run("readFaceLines", "f 1 2 3\n", 3).numbers).toEqual([0, 1, 2]);
});

it("copies an array afresh for another owner, and after something else had its place", () => {
  const [array, owner] = [Uint32Array.of(1), {}];
  const copied = (whose) => {
    const { space, at } = Workspace.layOut(whose, { array });
    return space.ints(at.array, 1)[0];
  };
  expect(copied({})).toBe(1);
  array[0] = 2;
  expect(copied(owner)).toBe(2);
  const { space, at } = Workspace.layOut(owner, { scratch: 4 });
  space.ints(at.scratch, 1).fill(9);
  expect(copied(owner)).toBe(2);
});
