import { describe, expect, it } from "vitest";
import { unpackLzf } from "../../../src/formats/pcd/lzf.js";
import { finishSteps } from "../../../src/threads/steps.js";
import { pointsIn } from "../clouds.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { read } from "../reading.js";
import { lines, pack } from "../samples.js";

const ENCODINGS = ["ascii", "binary", "binary_compressed"];
/** As a depth camera gives it: two rows of two, of which one pixel saw nothing. The last colour's bits are a NaN. */
const ROWS = [
  [1, 2, 3, 0x102030, 5],
  [Number.NaN, Number.NaN, Number.NaN, 0, 0],
  [4, -5, 6.5, 0xff0000ff, 6],
  [7, 8, 9, 0xffff8001, 700],
];
const EXPECTED = [
  { at: [1, 2, 3], color: [16, 32, 48], intensity: 5 },
  { at: [4, -5, 6.5], color: [0, 0, 255], intensity: 6 },
  { at: [7, 8, 9], color: [255, 128, 1], intensity: 700 },
];
const TYPES = ["float", "float", "double", "uint", "ushort"];

const header = (encoding, colorType, points = 4) =>
  lines(
    "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z rgb intensity\nSIZE 4 4 8 4 2",
    `TYPE F F F ${colorType} U\nCOUNT 1 1 1 1 1\nWIDTH 2\nHEIGHT 2\nPOINTS ${points}\nDATA ${encoding}`,
  );

function pcd(encoding, colorType = "F", points = 4) {
  const start = Buffer.from(header(encoding, colorType, points));
  if (encoding === "ascii") return Buffer.from(start + lines(ROWS.map((row) => row.join(" ").toLowerCase())));
  const value = (row, field) => pack(TYPES[field], [row[field]]);
  if (encoding === "binary")
    return Buffer.concat([start, ...ROWS.flatMap((row) => TYPES.map((_, field) => value(row, field)))]);
  const runs = TYPES.flatMap((_, field) => ROWS.map((row) => value(row, field)));
  const packed = Buffer.concat(runs.flatMap((run) => [Buffer.of(run.length - 1), run]));
  return Buffer.concat([start, pack("uint", [packed.length, Buffer.concat(runs).length]), packed]);
}

describe.for(ENCODINGS)("%s", (encoding) => {
  it.for(["F", "U"])("is read with its colour typed %s, less the points that have no place", async (colorType) => {
    const { mesh, warnings } = await read({ "a.pcd": pcd(encoding, colorType) });
    expect(pointsIn(mesh)).toEqual(EXPECTED);
    expect(warnings).toEqual([]);
  });

  it("is refused if its header claims more than it holds", async () => {
    await expect(read({ "a.pcd": pcd(encoding, "F", 900_000_000) })).rejects.toThrow(/900,000,000 points/);
  });

  it("is refused when cut, and refused or read soundly when bytes are changed", async () => {
    const bytes = pcd(encoding);
    const attempt = async (content) => {
      const result = await unlessRefused("a.pcd", read({ "a.pcd": content }));
      if (result)
        expect(
          pointsIn(result.mesh)
            .flatMap(({ at }) => at)
            .every(Number.isFinite),
        ).toBe(true);
      return result;
    };
    // Text that is cut within its last number still reads as numbers.
    for (let length = 0; length < bytes.length - (encoding === "ascii" ? 3 : 0); length++) {
      expect(await attempt(bytes.subarray(0, length)), `${length}`).toBeUndefined();
    }
    await forMutations(bytes, 400, attempt);
  });
});

it("reads a colour that text has as a float's bits, and passes over descriptors", async () => {
  const text = lines(
    "FIELDS x y z fpfh rgb\nSIZE 4 4 4 4 4\nTYPE F F F F F\nCOUNT 1 1 1 3 1\nPOINTS 1\nDATA ascii",
    "1 2 3 9 9 9 2.3418052e-38",
  );
  expect(pointsIn((await read({ "a.pcd": text })).mesh)).toEqual([{ at: [1, 2, 3], color: [255, 0, 0] }]);
});

it("unpacks LZF's short and long copies, and refuses one from before the start", () => {
  const output = new Uint8Array(16);
  expect(finishSteps(unpackLzf(Uint8Array.of(1, 97, 98, 0x20, 1, 0xe0, 2, 0), output))).toBe(true);
  expect(Buffer.from(output).toString()).toBe("ababaaaaaaaaaaaa");
  expect(finishSteps(unpackLzf(Uint8Array.of(0, 97, 0x20, 1), new Uint8Array(4)))).toBe(false);
});

it.for(ENCODINGS)("scales colours that are doubles by their range, in %s", async (encoding) => {
  for (const white of [1, 255, 65_535]) {
    const row = [1, 2, 3, white, white / 5, 0];
    const bytes = pack("double", row);
    const runs = Buffer.concat([0, 24].flatMap((at) => [Buffer.of(23), bytes.subarray(at, at + 24)]));
    const bodies = {
      ascii: Buffer.from(row.join(" ")),
      binary: bytes,
      binary_compressed: Buffer.concat([pack("uint", [50, 48]), runs]),
    };
    const start = lines(
      "FIELDS x y z red green blue",
      "SIZE 8 8 8 8 8 8",
      "TYPE F F F F F F",
      "POINTS 1",
      `DATA ${encoding}`,
    );
    const { mesh } = await read({ "a.pcd": Buffer.concat([Buffer.from(start), bodies[encoding]]) });
    expect(pointsIn(mesh)[0].color).toEqual([255, 51, 0]);
  }
});
