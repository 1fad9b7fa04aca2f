import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { encodePng } from "../../../src/image/png.js";
import { Framebuffer, loadScene, openingOrbit, orbitCamera } from "../../../src/index.js";
import { differing, renderer } from "../../render/stage.js";
import { expectClose } from "../../support/geometry.js";
import { readFromMemory } from "../../support/memory-files.js";
import { hasShared, sharedPath } from "../../support/paths.js";
import { covarianceOf, randomSplats, splat, storedSplat } from "../../support/splats.js";
import { shotOf } from "../../viewer/views.js";
import { read } from "../reading.js";
import { ply } from "../samples.js";
import { bareSpz, compressedPly, plainSplat, sog, sogFiles, spz, trainedPly } from "./writers.js";

/** `shape` is how far a covariance may be out, as a fraction of its trace. */
const FORMATS = [
  { kind: "binary PLY", name: "a.ply", write: trainedPly, shape: 1e-5 },
  { kind: "text PLY", name: "a.ply", write: (splats) => trainedPly(splats, { encoding: "ascii" }), shape: 1e-5 },
  { kind: "big-endian PLY", name: "a.ply", write: (splats) => trainedPly(splats, { encoding: "binary_big_endian" }) },
  { kind: "compressed PLY", name: "a.ply", write: compressedPly, shape: 0.01 },
  { kind: "older compressed PLY", name: "a.ply", write: (splats) => compressedPly(splats, { hasColorRanges: false }) },
  { kind: "SPLAT", name: "a.splat", write: plainSplat, degrees: [0] },
  { kind: "SPZ 1", name: "a.spz", write: (splats) => spz(splats, 1), shape: 0.25, up: "y" },
  { kind: "SPZ 2", name: "a.spz", write: (splats) => spz(splats, 2), shape: 0.25, up: "y" },
  { kind: "SPZ 3", name: "a.spz", write: (splats) => spz(splats, 3), shape: 0.07, up: "y" },
  { kind: "SPZ 4", name: "a.spz", write: (splats) => spz(splats, 4), shape: 0.07, up: "y" },
  { kind: "SOG 1", name: "a.sog", write: (splats) => sog(splats, 1) },
  { kind: "SOG 2", name: "a.sog", write: (splats) => sog(splats, 2) },
  { kind: "SOG 3", name: "a.sog", write: (splats) => sog(splats, 3) },
];

it.for(FORMATS)(
  "reads every number of $kind",
  async ({ name, write, shape = 0.03, degrees = [0, 1, 2, 3], up = "-y" }) => {
    for (const degree of degrees) {
      const splats = randomSplats(300, { degree });
      const { mesh, facts, scene, warnings } = await read({ [name]: write(splats) });
      expect([facts.points, facts.up, scene.mode, warnings]).toEqual([300, up, "splats", []]);
      for (const index of [...Array(40).keys(), 255, 256, 299]) {
        const [given, found] = [splats[index], storedSplat(mesh, index)];
        const covariance = covarianceOf(given);
        const trace = covariance[0] + covariance[3] + covariance[5];
        const worst = (a, b) => Math.max(0, ...a.map((value, at) => Math.abs(value - b[at])));
        expect(worst(given.center, found.center)).toBeLessThan(0.002);
        expect(worst(covariance, found.covariance) / trace).toBeLessThan(shape);
        expect(worst([...given.color, given.opacity], [...found.color, found.opacity])).toBeLessThan(0.005);
        expect(worst(given.harmonics.flat(), found.harmonics.flat())).toBeLessThan(0.02);
      }
    }
  },
);

describe("PLY", () => {
  const two = [splat({ opacity: 0.5 }), splat({ center: [1, 2, 3], opacity: 0.5 })];

  it.for([
    ["Vertical Axis: z", "z"],
    ["Vertical axis: y", "-y"],
    ["Vertical axis: -0.9 0.1 0.2", "-x"],
    ["Vertical axis: unknown", "-y"],
  ])("takes the comment %s to mean that %s is up", async ([comment, up]) => {
    expect((await read({ "a.ply": trainedPly(two, { comments: [`comment ${comment}`] }) })).facts.up).toBe(up);
  });

  it("reads colours that are bytes", async () => {
    const floats = "x y z opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3"
      .split(" ")
      .map((name) => `float ${name}`);
    const row = [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 255, 51, 0];
    const file = ply("ascii", [["vertex", [...floats, "uchar red", "uchar green", "uchar blue"], [row]]]);
    expectClose(storedSplat((await read({ "a.ply": file })).mesh, 0).color, [1, 0.2, 0], 1e-3);
  });

  it("reads flat splats, which have two scales", async () => {
    const { mesh } = await read({ "a.ply": trainedPly([splat({ scale: [2, 3], opacity: 0.5 })]) });
    expectClose(storedSplat(mesh, 0).covariance, [4, 0, 0, 9, 0, 0], 1e-5);
  });

  it("leaves out splats that are not numbers with one warning, and keeps other properties in step", async () => {
    const splats = [splat({ center: [Number.NaN, 0, 0] }), splat({ scale: [Number.NaN, 1, 1] }), ...two];
    const { mesh, warnings } = await read({ "a.ply": trainedPly(splats, { more: { label: [5, 6, 7, 8] } }) });
    expect(warnings).toEqual([expect.stringMatching(/^a.ply: splat 0 has a coordinate .* \(2 in all\)$/)]);
    expect([...mesh.proxy.attributes.properties.get("label")]).toEqual([6, 7, 8]);
    expect([...mesh.proxy.attributes.properties.get("opacity")]).toEqual([0, 0.5, 0.5]);
  });
});

it("keeps three degrees of an SPZ file's four", async () => {
  const harmonicsOf = (sign) => Array.from({ length: 24 }, (_, at) => [(sign * at) / 32, 0, 0]);
  const { mesh } = await read({
    "a.spz": spz(
      [1, -1].map((sign) => splat({ harmonics: harmonicsOf(sign) })),
      4,
    ),
  });
  expectClose(storedSplat(mesh, 1).harmonics.flat(), harmonicsOf(-1).slice(0, 15).flat(), 0.003);
});

it.for([1, 2])("reads SOG %i as a folder of files, whatever the pictures are called", async (version) => {
  const rename = (text) => text.replaceAll("means_", "place_");
  const files = Object.entries(sogFiles(randomSplats(9, { degree: 1 }), version)).map(([name, bytes]) => [
    rename(name),
    name === "meta.json" ? rename(bytes.toString()) : bytes,
  ]);
  expect((await read(Object.fromEntries(files))).facts).toMatchObject({ format: `SOG ${version}`, points: 9 });
});

it.for([
  ["a.spz", (splats, is) => bareSpz(splats, 3, { flags: Number(is) })],
  ["a.sog", (splats, antialias) => sog(splats, 2, { antialias })],
  ["a.ply", (splats, is) => trainedPly(splats, { comments: [`comment SplatRenderMode: ${is ? "mip" : "default"}`] })],
])("knows whether %s was trained with anti-aliasing", async ([name, write]) => {
  for (const is of [true, false])
    expect((await read({ [name]: write(randomSplats(2), is) })).mesh.splats.isAntialiased).toBe(is);
});

it.for([3, 4])("turns SPZ %i from the axes that it states", async (version) => {
  // One unit to the right, two up and three back.
  const along = { R: 1, L: -1, U: 2, D: -2, B: 3, F: -3 };
  for (const [axes, code] of Object.entries({ LDB: 1, RUB: 4, RDF: 6, RUF: 8, LFD: 9, RFU: 12, LBU: 15 })) {
    const stored = [splat({ center: [...axes].map((direction) => along[direction]) })];
    const extensions = [0x12340001, 8, 0, 0, 0xadbe0003, 4, code];
    const { facts } = await read({ "a.spz": bareSpz(stored, version, { flags: 2, extensions }) });
    expectClose(facts.min, [1, 2, 3], 1e-6);
  }
});

const few = randomSplats(3);
function withHugePicture(name) {
  const huge = encodePng({ width: 960, height: 12_000, data: new Uint8Array(4 * 960 * 12_000) });
  return zipSync({ ...sogFiles(randomSplats(3, { degree: 3 }), 2), [name]: huge });
}
const claiming = (count) =>
  Buffer.from(trainedPly(few).toString("latin1").replace("vertex 3", `vertex ${count}`), "latin1");

it.for([
  ["a.ply", claiming(19_000_000), "cut short: it ends at byte"],
  ["a.ply", claiming(21_000_000), "21,000,000 splats is over the limit of 20,000,000"],
  ["a.ply", compressedPly(randomSplats(257), { chunks: 1 }), "257 splats need 2 chunks, but the file has 1"],
  ["a.splat", plainSplat(few).subarray(0, 70), "its 70 bytes are not a whole number of 32-byte splats"],
  ["a.spz", bareSpz(few, 3, { count: 19_000_000 }), "before the end of its 19000000 splats"],
  ["a.spz", bareSpz(few, 4, { count: 19_000_000 }), "does not hold the centers of the 19000000 splats"],
  ["a.spz", bareSpz(few, 5), "this is SPZ version 5, and rastty reads 1 to 4"],
  ["a.sog", sog(few, 2, { count: 19_000_000 }), "means_l.webp has 4x1 pixels, too few for 19000000 splats"],
  ["a.sog", withHugePicture("sh0.webp"), "sh0.webp has 960x12000 pixels, far too many for 3 splats"],
  ["a.sog", withHugePicture("palette.webp"), "palette.webp has 960x12000 pixels, far too many for 3 splats"],
])("refuses %s before taking memory: %#", async ([name, bytes, cause]) => {
  const before = process.memoryUsage().arrayBuffers;
  await expect(read({ [name]: bytes })).rejects.toThrow(cause);
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(10e6);
});

it("shows their centres in their own colours in other modes", async () => {
  const { scene } = await read({ "a.splat": plainSplat([splat({ color: [0.2, 0.6, 1] })]) });
  const picture = new Framebuffer(9, 9);
  renderer.render(scene, orbitCamera(openingOrbit(scene)), picture, { mode: "unlit" });
  expect(picture.pixelAt(4, 4)).toEqual([51, 153, 255, 255]);
});

it("stands splats upright in a scene file, which then opens in their mode", async () => {
  const objects = [{ model: "a.splat", position: [10, 0, 0] }];
  const { scene } = await readFromMemory({
    "a.json": { objects },
    "a.splat": plainSplat([splat({ center: [1, -2, -3] })]),
  });
  expect(shotOf({}, scene).view.mode).toBe("splats");
  expectClose(scene.bounds().max, [11, 2, 3], 1e-6);
});

it("frames what is dense and visible, but is bounded by every centre", async () => {
  const moved = (count, seed, place) =>
    randomSplats(count, { seed, sizes: [0.01, 0.02] }).map((one) => ({ ...one, ...place(one) }));
  const sky = moved(1200, 2, ({ center }) => ({ center: center.map((part) => 60 * part) }));
  const unseen = moved(4000, 3, ({ center }) => ({ center: center.with(0, center[0] + 20), opacity: 0.01 }));
  const { scene, facts } = await read({ "a.ply": trainedPly([...sky, ...moved(3000, 1, () => {}), ...unseen]) });
  expect(Math.min(...facts.size)).toBeGreaterThan(110);
  for (const side of [...scene.extent.box.min, ...scene.extent.box.max]) expect(Math.abs(side)).toBeCloseTo(1, 0);
});

it.skipIf(!hasShared)("shows one capture alike from SOG and from SPZ", async () => {
  const pictures = [];
  for (const name of ["angel.sog", "angel-v3.spz"]) {
    const scene = await loadScene(sharedPath("samples", "splats", name));
    pictures.push(new Framebuffer(160, 160));
    renderer.render(scene, orbitCamera(openingOrbit(scene)), pictures.at(-1), { background: [0, 0, 0] });
  }
  expect(pictures[0].data.filter((level, at) => at % 4 === 0 && level > 128).length).toBeGreaterThan(500);
  expect(differing(pictures[0], pictures[1], 12)).toBeLessThan(30);
});
