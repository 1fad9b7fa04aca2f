import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readScene } from "../../../src/formats/index.js";
import { legendOf } from "../../../src/scene/color-by.js";
import { hasShared, sharedPath } from "../../support/paths.js";
import { pointsIn } from "../clouds.js";
import { forMutations, unlessRefused } from "../damaging.js";
import { read } from "../reading.js";
import { COLOR_AT, las, lasHeader, lasPoints, lasRecord, laz } from "./samples.js";

const POINTS = [
  [0, 0, 0, 7, 2, 0xff00, 0x8000, 0],
  [100, -200, 300, 65535, 6, 0, 0x100, 0xffff],
];

it.for([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10])("reads point format %i, with extra bytes", async (format) => {
  const { mesh, facts } = await read({ "a.las": las(POINTS, { format, minor: Math.min(format, 4), extra: 3 }) });
  const colors = COLOR_AT[format] ? [{ color: [255, 128, 0] }, { color: [0, 1, 255] }] : [];
  expect(pointsIn(mesh)).toEqual([
    { at: [0, 0, 0], intensity: 7, classification: 2, ...colors[0] },
    { at: [1, -2, 3], intensity: 65535, classification: 6, ...colors[1] },
  ]);
  expect(facts).toMatchObject({ points: 2, vertices: 2, up: "z", min: [0, -2, 0], max: [1, 0, 3] });
});

it("takes colours that stay under 256 as bytes, and black throughout as no colour", async () => {
  const { mesh } = await read({ "a.las": las([[0, 0, 0, 0, 0, 255, 128, 3]]) });
  expect(pointsIn(mesh)[0].color).toEqual([255, 128, 3]);
  expect((await read({ "a.las": las([[0, 0, 0]]) })).mesh.proxy.attributes.colors).toBeUndefined();
});

it("keeps the millimetres of survey coordinates", async () => {
  const steps = Array.from({ length: 500 }, (_, at) => [1999 * at, 7 * at * at * 0.5 - (at % 2) / 2, at % 17]);
  const { mesh } = await read({ "a.las": las(steps, { scale: 0.001, offset: [636_000, 4_850_000, 400] }) });
  const offset = [636_000, 4_850_000, 400];
  const found = pointsIn(mesh, 6).map(({ at }) =>
    at.map((value, axis) => Math.round(1000 * (value - offset[axis])) + 0),
  );
  expect(found).toEqual(steps);
});

it("names the classes that occur, and gives the unit", async () => {
  const keys = Buffer.from(Uint16Array.of(1, 1, 0, 1, 3076, 0, 1, 9002).buffer);
  const records = [lasRecord("LASF_Projection", 34735, keys)];
  const { scene, facts } = await read({
    "a.las": las([...POINTS, [1, 1, 1, 9, 70]], { minor: 4, format: 6, records }),
  });
  expect(legendOf(scene, "classification").classes.map(({ name }) => name)).toEqual(["ground", "building", "class 70"]);
  expect(legendOf(scene, "intensity")).toMatchObject({ min: 7, max: 65535 });
  expect(facts.unit).toBe("ft");
});

it.for([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10])("leaves out withheld points of format %i", async (format) => {
  const { facts } = await read({ "a.las": las([[9e6, 9e6, 9e6, 0, -1], ...POINTS], { format, minor: 4 }) });
  expect(facts).toMatchObject({ points: 2, max: [1, 0, 3] });
});

it("leaves out withheld points of LAZ, and says if that is all of them", async () => {
  const withheld = [9e6, 9e6, 9e6, 0, -1];
  expect((await read({ "a.laz": laz([...POINTS, withheld]) })).facts).toMatchObject({ points: 2, max: [1, 0, 3] });
  await expect(read({ "a.las": las([withheld]) })).rejects.toThrow("all of its points are marked as withheld");
});

describe("a coordinate system", () => {
  const keys = (values) => {
    const entries = Object.entries(values).flatMap(([key, value]) => [Number(key), 0, 1, value]);
    return lasRecord(
      "LASF_Projection",
      34735,
      Buffer.from(Uint16Array.of(1, 1, 0, entries.length / 4, ...entries).buffer),
    );
  };
  const wkt = (text) => lasRecord("LASF_Projection", 2112, Buffer.from(`${text}\0`));
  const GEOGCS = 'GEOGCS["a [b]",DATUM["d",SPHEROID["s",6378137,298.25]],UNIT["degree",0.0174532925199433]]';
  const PROJCS = `PROJCS["p",${GEOGCS},PROJECTION["t"],UNIT["Meter",1.0]]`;
  const FEET = 'LENGTHUNIT["foot",0.3048]';
  const PROJCRS = `PROJCRS["p",BASEGEOGCRS["g",DATUM["d",ELLIPSOID["e",1,1,LENGTHUNIT["metre",1]]]],CS[Cartesian,2]`;

  it.for([
    ["keys with heights in feet", keys({ 1024: 1, 3076: 9001, 4099: 9002 }), "m", 0.9144],
    ["keys with heights in metres", keys({ 3076: 9002, 4099: 9001 }), "ft", 3 / 0.3048],
    ["keys that only name systems", keys({ 3072: 26910, 4096: 8228 }), "m", 0.9144],
    ["keys with two kinds of foot", keys({ 3076: 9003, 4099: 9002 }), "ft", 3],
    ["WKT1", wkt(`COMPD_CS["c",${PROJCS},VERT_CS["v",VERT_DATUM["d",2005],UNIT["foot",0.3048]]]`), "m", 0.9144],
    ["WKT2", wkt(`${PROJCRS},AXIS["x",east,${FEET}],AXIS["y",north,${FEET}]]`), "ft", 3],
    [
      "compound WKT2",
      wkt(`COMPOUNDCRS["c",${PROJCRS},LENGTHUNIT["metre",1]],VERTCRS["v",AXIS["h",up,${FEET}]]]`),
      "m",
      0.9144,
    ],
  ])("gives one unit from %s", async ([, record, unit, top]) => {
    const { facts } = await read({ "a.las": las(POINTS, { records: [record] }) });
    expect([facts.unit, facts.max]).toEqual([unit, [1, 0, expect.closeTo(top, 4)]]);
  });

  // Eugene, at 44° north, is 259 km from the origin of Oregon's conic system. 851 km would be in Canada.
  it.for([
    [259_000, "m", 0.9144],
    [851_000, "ft", 3],
    [2_000_000, "m", 0.9144],
  ])("takes a northing of %d, labelled as metres under heights in feet, for %s", async ([northing, unit, top]) => {
    const band = Object.entries({ latitude_of_origin: 41.75, standard_parallel_1: 43, standard_parallel_2: 45.5 });
    const conic = PROJCS.replace(
      'PROJECTION["t"]',
      band.map(([name, value]) => `PARAMETER["${name}",${value}]`).join(),
    );
    const bytes = las(POINTS, { records: [wkt(`COMPD_CS["c",${conic},VERT_CS["v",UNIT["foot",0.3048]]]`)] });
    bytes.writeDoubleLE(northing, 195);
    const { facts } = await read({ "a.las": bytes });
    expect([facts.unit, facts.max[2]]).toEqual([unit, expect.closeTo(top, 4)]);
  });

  it("is found in an extended record", async () => {
    const [start, record] = [las(POINTS, { minor: 4, format: 6 }), wkt(PROJCS)];
    start.writeBigUInt64LE(BigInt(start.length), 235);
    start.writeUInt32LE(1, 243);
    const file = Buffer.concat([start, record.subarray(0, 54), Buffer.alloc(6), record.subarray(54)]);
    expect((await read({ "a.las": file })).facts.unit).toBe("m");
    expect((await read({ "a.las": file.subarray(0, -9) })).facts).toMatchObject({ points: 2, unit: undefined });
  });

  it.for([
    ["keys", keys({ 1024: 2, 2048: 4326 })],
    ["WKT1", wkt(GEOGCS)],
    [
      "WKT2",
      wkt('GEODCRS["g",CS[ellipsoidal,2],AXIS["lat",north],AXIS["lon",east],ANGLEUNIT["degree",0.01745329252]]'),
    ],
  ])("in degrees, from %s, becomes metres", async ([, record]) => {
    const corners = [
      [0, 0, 0],
      [1000, 0, 0],
      [0, 1000, 2e7],
    ];
    const { facts } = await read({ "a.las": las(corners, { scale: 1e-6, offset: [-70, 60, 0], records: [record] }) });
    // At 60 degrees north, a degree of longitude is 55,800 m and one of latitude is 111,412 m.
    expect(facts.max).toEqual([55.8, 111.412, 20].map((metres) => expect.closeTo(metres, 2)));
    expect(facts).toMatchObject({ unit: "m", origin: { longitude: -70, latitude: 60 } });
  });

  it("is not believed if it calls a survey's metres degrees", async () => {
    const { facts } = await read({ "a.las": las(POINTS, { offset: [5e5, 4e6, 0], records: [wkt(GEOGCS)] }) });
    expect(facts).toMatchObject({ unit: undefined, origin: undefined, size: [1, 2, 3] });
  });
});

it.for([
  [
    Buffer.concat([lasHeader(4e9), lasPoints(POINTS)]),
    "cut short: the header states 4,000,000,000 points, but there is room for 2",
  ],
  [lasHeader(2 ** 50, { minor: 4, format: 128 + 6 }), "points in a cloud is over the limit of 1,000,000,000"],
  [laz(POINTS, { count: 900_000_000 }), "the table of its chunks does not match its points"],
  [laz(POINTS, { format: 4 }), "LAZ with waveforms"],
  [las(POINTS, { scale: Number.NaN }), "scales or offsets are damaged"],
  [las([]), "the file has no geometry"],
])("refuses a header that cannot be right (%#)", async ([bytes, cause]) => {
  await expect(read({ "a.las": bytes })).rejects.toThrow(cause);
});

it("reads LAZ by its table of chunks", async () => {
  const points = Array.from({ length: 300 }, (_, at) => [at, at * at, -at, at, 2, 0xff00, 0, 256 * (at % 256)]);
  const [packed, plain] = [await read({ "a.laz": laz(points) }), await read({ "a.las": las(points) })];
  expect(pointsIn(packed.mesh)).toEqual(pointsIn(plain.mesh));
  expect(packed.facts.format).toBe("LAZ 1.2");
});

it.skipIf(!hasShared)("finds the same points in a COPC file as in the LAS file that it was made from", async () => {
  const pointsOf = async (name) =>
    pointsIn((await read({ [name]: readFileSync(sharedPath("samples", "las", name)) })).mesh, 1);
  const [copc, plain] = [await pointsOf("simple.copc.laz"), await pointsOf("simple.las")];
  const attributes = (points) => points.map(({ at, ...rest }) => JSON.stringify(rest)).sort();
  expect(attributes(copc)).toEqual(attributes(plain));
});

it("reads a large file by ranges, and first shows a sample of the whole", async () => {
  const count = 900_000;
  const bytes = Buffer.concat([lasHeader(count, { format: 0, scale: 1 }), Buffer.alloc(20 * count)]);
  for (let point = 0; point < count; point++) {
    bytes.writeInt32LE(point % 1000, 227 + 20 * point);
    bytes.writeInt32LE(Math.floor(point / 1000), 231 + 20 * point);
  }
  let bytesRead = 0;
  const previews = [];
  const readRange = async (start, length) => {
    bytesRead += length;
    return new Uint8Array(bytes.subarray(start, start + length));
  };
  const file = { name: "a.las", bytes: bytes.subarray(0, 65536), ranges: { size: bytes.length, read: readRange } };
  const preview = (scene) => previews.push({ bytesRead, box: scene.extent.box });
  const scene = await readScene(file, { warn() {}, progress() {}, preview });
  expect(scene.objects[0].mesh.count).toBe(count);
  expect(scene.extent.box).toEqual({ min: [0, 0, 0], max: [999, 899, 0] });
  expect(previews[0].bytesRead).toBeLessThan(bytes.length / 20);
  expect(previews[0].box.max[1] - previews[0].box.min[1]).toBeGreaterThan(890);
});

describe.for([
  { name: "a.las", bytes: las(POINTS, { minor: 4, format: 7 }), mutations: 500 },
  { name: "a.laz", bytes: laz(POINTS), mutations: 25 },
])("damaged $name", ({ name, bytes, mutations }) => {
  const attempt = async (content) => {
    const result = await unlessRefused(name, read({ [name]: content }));
    if (result)
      expect(
        pointsIn(result.mesh)
          .flatMap(({ at }) => at)
          .every(Number.isFinite),
      ).toBe(true);
    return result;
  };

  it("is refused when cut anywhere before its last point ends", async () => {
    // The table that follows compressed points ends in padding.
    const end = bytes.length - (name === "a.laz" ? 8 : 0);
    for (let length = 0; length < end; length++)
      expect(await attempt(bytes.subarray(0, length)), `${length}`).toBeUndefined();
  });

  it("is refused or read soundly when bytes are changed, added or removed", () =>
    forMutations(bytes, mutations, attempt));
});
