import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { playInput } from "../../src/hosts/listed-input.js";
import { joinInputs } from "../../src/hosts/sequences.js";
import { Renderer } from "../../src/render/renderer.js";
import { FEATURES } from "../../src/viewer/features.js";
import { Playhead } from "../../src/viewer/frames/playhead.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "../viewer/scenes.js";

const QUIET = { warn() {}, progress() {} };
const growing = (at) => boxObj([20 + at / 10, 20, 20]);
const unrelated = (at) => boxObj([5 + 30 * (at % 2), 20, 5 + 10 * (at % 3)]);
const padded = (at) => String(at).padStart(4, "0");
const files = (count, nameOf, contentOf = growing) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [nameOf(at + 1), contentOf(at + 1)]));

async function list(content, settings = {}) {
  const folder = scratchFolder(content);
  return joinInputs(await listInputs([folder]), [folder], settings);
}

it.each([
  ["frame_#.obj", files(3, (at) => `frame_${padded(at)}.obj`, unrelated)],
  ["#.obj", files(5, (at) => `${padded(at)}.obj`)],
  ["cloth#.obj", files(12, (at) => `cloth${at}.obj`)],
  ["step_#.obj", files(5, (at) => `step_${padded(50 * at)}.obj`)],
  ["run2_frame#_v3.obj", files(4, (at) => `run2_frame${at}_v3.obj`)],
  [path.join("frame#", "mesh.obj"), files(3, (at) => `frame${at}/mesh.obj`)],
])("joins %s", async (name, content) => {
  expect((await list(content)).map((input) => input.name)).toEqual([name]);
});

it.each([
  ["parts", files(20, (at) => `part${at}.obj`)],
  ["padded parts", files(6, (at) => `Part_${padded(at)}.obj`)],
  ["screws", files(6, (at) => `M${at + 2}.obj`)],
  ["versions", files(14, (at) => `bracket_v${at}.obj`)],
  ["a data set", files(8, (at) => `chair_${padded(at)}.obj`, unrelated)],
  [
    "checkpoints",
    files(
      14,
      (at) => `iteration_${at}000/scene.splat`,
      () => Buffer.alloc(32, 60),
    ),
  ],
])("keeps %s apart", async (_, content) => {
  expect(await list(content)).toHaveLength(Object.keys(content).length);
});

it("does either when asked", async () => {
  expect(
    await list(
      files(2, (at) => `part${at}.obj`),
      { sequence: true },
    ),
  ).toHaveLength(1);
  expect(
    await list(
      files(3, (at) => `frame${at}.obj`),
      { sequence: false },
    ),
  ).toHaveLength(3);
});

it("holds only so many frames, here and in the renderer, however many it has played", async () => {
  const [input] = await list(files(300, (at) => `frame${at}.obj`));
  const [first, forgotten] = [await playInput(input, QUIET), []];
  const playhead = new Playhead(Object.assign(new Renderer(), { forget: (scene) => forgotten.push(scene) }));
  for (let frame = 0; frame < 300; frame++) {
    const scene = await playhead.seek({ input: first, view: { time: frame / 30 }, features: FEATURES }, QUIET);
    expect(scene.bounds().max[0]).toBeCloseTo(20 + (frame + 1) / 10, 4);
  }
  expect([first.scenes.length, forgotten.length]).toEqual([242, 58]);
});

it("exports each file as a frame from one camera that frames them all, and a still of each by name", async () => {
  const rising = (at) => (at === 1 ? "# nothing yet\n" : boxObj([10, 10 * at, 10]));
  const cwd = scratchFolder(files(4, (at) => `sim/frame${3 * at}.obj`, rising));
  const render = (output) =>
    rastty(["render", "sim", "-o", output, "--size", "60x60", "--background", "transparent"], { cwd });
  expect(await render("out/%d.png")).toMatchObject({ status: 0, stderr: expect.stringContaining("left empty") });
  const rows = readdirSync(path.join(cwd, "out")).map((name) => {
    const { data } = PNG.sync.read(readFileSync(path.join(cwd, "out", name)));
    const covered = Array.from({ length: 3600 }, (_, at) => at).filter((at) => data[4 * at + 3] > 0);
    return covered.length > 0 ? [covered[0], covered.at(-1)].map((at) => Math.floor(at / 60)) : [];
  });
  expect(rows.map((span) => span[1])).toEqual([undefined, rows[1][1], rows[1][1], rows[1][1]]);
  expect(rows[1][0] > rows[2][0] && rows[2][0] > rows[3][0]).toBe(true);
  expect(rows[3]).toEqual([
    expect.toSatisfy((top) => top > 0 && top < 6),
    expect.toSatisfy((end) => end > 53 && end < 59),
  ]);
  await render("each/{name}.png");
  expect(readdirSync(path.join(cwd, "each"))).toEqual(
    expect.arrayContaining(["frame6.png", "frame9.png", "frame12.png"]),
  );
});

it("plays in the viewer, and steps by file", async () => {
  const cwd = scratchFolder(
    files(
      3,
      (at) => `sim/frame${at}.obj`,
      (at) => boxObj([9, 9, 9], at + 2),
    ),
  );
  const session = rasttyInPty(["sim", "--time", "0"], { cwd });
  await session.waitFor(/frame 1 \/ 3[\s\S]* 6 triangles/);
  session.type(",");
  await session.waitFor(/frame 3 \/ 3[\s\S]* 10 triangles/);
  session.type(" ");
  await session.waitFor(/ 8 triangles/);
});

it("leaves only one input of a comparison empty where its frame cannot be read", async () => {
  const cwd = scratchFolder({ "truth.obj": growing(0), "run/frame_1.obj": "# dry\n", "run/frame_2.obj": growing(2) });
  const args = ["run", "truth.obj"].map((name) => path.join(cwd, name));
  const [input] = await joinInputs(await listInputs(args), args, { sideBySide: true });
  const warnings = [];
  const played = await playInput(input, { ...QUIET, warn: (line) => warnings.push(line) }, { fps: 1 });
  const objectsAt = async (time) => (await played.sceneAt(time, QUIET)).members.map(({ children }) => children.size);
  expect(await Promise.all([0, 1].map(objectsAt))).toEqual([
    [0, 1],
    [1, 1],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/frame_1\.obj: .*; the frame is left empty$/)]);
});
