import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { playInput } from "../../src/hosts/listed-input.js";
import { joinInputs } from "../../src/hosts/sequences.js";
import { decodeImage, loadScene, partsOf } from "../../src/index.js";
import { shownModelOf } from "../../src/inspect/shapes.js";
import { freeJoints } from "../../src/viewer/features/joints/options.js";
import { layoutOf, poseOf } from "../../src/viewer/view/looks.js";
import { npy } from "../formats/numpy/samples.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { shotOf } from "../viewer/views.js";

const grid = (z) => Array.from({ length: 900 }, (_, at) => `${at % 30} ${Math.floor(at / 30)} ${z}\n`).join("");
const square = (z) => `v 0 0 ${z}\nv 29 0 ${z}\nv 29 29 ${z}\nv 0 29 ${z}\nf 1 2 3 4\n`;
const files = () =>
  scratchFolder({
    "a.xyz": grid(0),
    "b.xyz": grid(0.25),
    "a.obj": square(0),
    "b.obj": square(0.25),
    "c.obj": square(9),
  });
const QUIET = { warn() {}, progress() {} };
const pictureIn = (cwd) => decodeImage(readFileSync(path.join(cwd, "out.png")));
const middleOf = ({ data, width, height }, across = 0.5) =>
  [...data.subarray(4 * (width * (height >> 1) + Math.floor(across * width)))].slice(0, 3);

it.each(["xyz", "obj"])("gives two planes 0.25 apart that mean distance, and a red heat map: %s", async (kind) => {
  const cwd = files();
  const drawing = ["--color-by", "distance", "--point-size", "9", "-o", "out.png", "--size", "60x60"];
  const { stdout, status } = await rastty(["diff", `a.${kind}`, `b.${kind}`, "--json", "--exit-code", ...drawing], {
    cwd,
  });
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { changed: true, meanDistance: 0.25, maxDistance: 0.25 }]);
  const [red, , blue] = middleOf(await pictureIn(cwd));
  expect(red).toBeGreaterThan(2 * blue);
});

it("finds no change between a cloud and itself", async () => {
  const { stdout, status } = await rastty(["diff", "a.xyz", "a.xyz", "--exit-code"], { cwd: files() });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/changed +no\n.*mean distance +0\n/)]);
});

it("overlays inputs as parts, with none turned", async () => {
  const args = ["a.obj", "a.xyz"].map((name) => path.join(files(), name));
  const [input] = await joinInputs(await listInputs(args), args, { overlay: true });
  const scene = await input.open(QUIET);
  expect(partsOf(scene).map(({ name, assemblies }) => assemblies[0]?.name ?? name)).toEqual(["a.obj", "a.xyz"]);
  expect(scene.bounds()).toEqual({ min: [0, 0, 0], max: [29, 29, 0] });
  expect(input.files()).toEqual(args);
});

it("plays a sequence beside a model that stays", async () => {
  const cwd = scratchFolder({
    "truth.obj": square(0),
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((z) => [`run/frame_${z}.obj`, square(z)])),
  });
  const args = ["truth.obj", "run"].map((name) => path.join(cwd, name));
  const [input] = await joinInputs(await listInputs(args), args, { sideBySide: true });
  const scene = await (await playInput(input, QUIET, { fps: 1 })).sceneAt(2, QUIET);
  expect(scene.objects.map(({ worldBounds }) => worldBounds.max[2])).toEqual([0, 3]);
});

it("plays the frames of one file together with numbered files, until the longer ends", async () => {
  const cloud = (z) => Array.from({ length: 100 }, (_, at) => [at % 10, Math.floor(at / 10), z]);
  const cwd = scratchFolder({
    "batch.npy": npy([10, 20, 30, 40].map(cloud)),
    ...Object.fromEntries([1, 2, 3].map((z) => [`run/frame_${z}.obj`, square(z)])),
  });
  const args = ["batch.npy", "run"].map((name) => path.join(cwd, name));
  const [input] = await joinInputs(await listInputs(args), args, { overlay: true });
  const played = await playInput(input, QUIET, { fps: 1 });
  const heightsAt = async (time) =>
    (await played.sceneAt(time, QUIET)).objects.map(({ worldBounds }) => worldBounds.max[2]);
  expect(await Promise.all([0, 1, 2, 3].map(heightsAt))).toEqual([
    [10, 1],
    [20, 2],
    [30, 3],
    [40, 3],
  ]);
});

it("shows each input in a pane of its own, on one colour scale", async () => {
  const cwd = files();
  const view = ["--color-by", "height", "--up", "z", "--pitch", "89", "--mode", "unlit", "--size", "120x60"];
  await rastty(["render", "a.obj", "c.obj", "--side-by-side", ...view, "-o", "out.png"], { cwd });
  const picture = await pictureIn(cwd);
  expect([0.25, 0.75].map((across) => middleOf(picture, across))).toEqual([
    [0x5a, 0x3f, 0xb8],
    [0xfd, 0xe3, 0x35],
  ]);
});

it("stands a scene file's model on the axis that it is given", async () => {
  const scene = (up) => JSON.stringify({ version: 1, objects: [{ model: "a.xyz", up }] });
  const cwd = scratchFolder({ "a.xyz": grid(0), "own.json": scene(), "y.json": scene("y") });
  const heightOf = async (name) => (await loadScene(path.join(cwd, name))).bounds().max[1];
  expect([await heightOf("own.json"), await heightOf("y.json")]).toEqual([expect.closeTo(0), expect.closeTo(29)]);
});

it.each([{ overlay: true }, { sideBySide: true }])(
  "moves the joints of every robot that is compared: %j",
  async (how) => {
    const link = (name, x) =>
      `<link name="${name}"><visual><origin xyz="${x} 0 0"/><geometry><box size="1 1 1"/></geometry></visual></link>`;
    const joint = (name, parent, child, more) =>
      `<joint name="${name}" type="continuous"><parent link="${parent}"/><child link="${child}"/><axis xyz="0 0 1"/>${more}</joint>`;
    const robot = (length) => `<robot name="r"><link name="base"/>${link("arm", length)}${link("hand", 1)}
    ${joint("shoulder", "base", "arm", "")}
    ${joint("wrist", "arm", "hand", `<origin xyz="${length} 0 0"/><mimic joint="shoulder"/>`)}</robot>`;
    const cwd = scratchFolder({ "a.urdf": robot(2), "b.urdf": robot(5) });
    const args = ["a.urdf", "b.urdf"].map((name) => path.join(cwd, name));
    const [input] = await joinInputs(await listInputs(args), args, how);
    const shot = shotOf({ ...how, joint: "shoulder=90" }, await input.open(QUIET));
    const middles = shownModelOf(shot.scene, poseOf(shot), layoutOf(shot)).map(({ pieces: [{ place }] }) =>
      place.slice(12, 15).map((at) => Math.round(at) + 0),
    );
    expect(middles.sort()).toEqual([
      [-1, 2, 0],
      [-1, 5, 0],
      [0, 2, 0],
      [0, 5, 0],
    ]);
    expect(freeJoints(shot.scene).map(({ settings }) => settings.name)).toEqual(["shoulder"]);
  },
);

it("names the panes, and gives a drawing's dimensions, in text too", async () => {
  const print = async (...args) =>
    (await rastty(["render", ...args, "-o", "-", "--color", "none"], { cwd: files() })).stdout;
  expect(await print("a.obj", "c.obj", "--side-by-side")).toMatch(/a\.obj +c\.obj\n/);
  expect(await print("a.obj", "--drawing")).toMatch(/top.*front.*\b29\b/s);
});
