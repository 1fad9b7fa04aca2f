import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { hasShared, sharedPath } from "../support/paths.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

/** Every pixel has the radiance (0.5, 0.25, 0.125). */
const HDR = Buffer.concat([
  Buffer.from("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n"),
  Buffer.from(Array(8).fill([128, 64, 32, 128]).flat()),
]);
const MATTE_BALL = { objects: [{ shape: "sphere", material: { color: "#fff", specular: 0 } }] };

async function middleOf(cwd, args) {
  expect(await rastty(["render", "-o", "out.ppm", "--size", "9x9", "--tone", "none", ...args], { cwd })).toMatchObject({
    status: 0,
    stderr: "",
  });
  return [...readFileSync(path.join(cwd, "out.ppm")).subarray(-3 * 41, -3 * 40)];
}

it.each([
  ["render", "cube", "-o", "cube.png"],
  ["render", "cube", "-o", "{name}.png"],
  ["render", "cube", "--frames", "2", "-o", "%d.png"],
  ["render", "models", "-o", "cube.png"],
  ["diff", "cube", "cube", "-o", "cube.png"],
])("never writes through a link into the panorama: %s %s %s %s", async (...args) => {
  const models = { "models/a.json": JSON.stringify(MATTE_BALL), "models/b.json": JSON.stringify(MATTE_BALL) };
  const cwd = scratchFolder({ "sky.hdr": HDR, ...models });
  for (const link of ["cube.png", "1.png"]) symlinkSync("sky.hdr", path.join(cwd, link));
  const { status, stderr } = await rastty([...args, "--mode", "pbr", "--environment", "sky.hdr"], { cwd });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^rastty: .*will not overwrite \w+\.png: it is an input\n$/),
  ]);
  expect(readFileSync(path.join(cwd, "sky.hdr"))).toEqual(HDR);
});

it("saves the viewer's picture beside a link to the panorama, not through it", async () => {
  const cwd = scratchFolder({ "sky.hdr": HDR });
  symlinkSync("sky.hdr", path.join(cwd, "cube-001.png"));
  const viewer = rasttyInPty(["cube", "--environment", "sky.hdr", "--aa", "1"], { cwd });
  await viewer.waitFor("? help");
  viewer.type("p");
  await viewer.waitFor("saved cube-002.png");
  expect(readFileSync(path.join(cwd, "sky.hdr"))).toEqual(HDR);
});

it("lights by a panorama or a colour, from the command line or a scene file", async () => {
  const lit = JSON.stringify({ ...MATTE_BALL, mode: "pbr", environment: "sky.hdr" });
  const cwd = scratchFolder({ "sky.hdr": HDR, "ball.json": JSON.stringify(MATTE_BALL), "lit.json": lit });
  const sky = [188, 137, 99].map((level) => expect.closeTo(level, -0.5));
  expect(await middleOf(cwd, ["ball.json", "--mode", "pathtrace", "--environment", "sky.hdr"])).toEqual(sky);
  expect(await middleOf(cwd, ["lit.json", "--no-shadows"])).toEqual(sky);
  expect(await middleOf(cwd, ["lit.json", "--environment", "#ffffff", "--exposure", "-1"])).toEqual([188, 188, 188]);
});

it.each([
  ["cut.hdr", HDR.subarray(0, -5), 1],
  ["huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n", 1],
  ["text.hdr", "hello", 1],
  ["cellar", "", 2],
])("refuses the environment %s in one line", async (name, bytes, status) => {
  const result = await rastty(["render", "cube", "-o", "-", "--mode", "pbr", "--environment", name], {
    cwd: scratchFolder({ [name]: bytes }),
  });
  expect(result).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^rastty: .*${name}.*\n$`)),
  });
});

it("exports the same paths with any number of threads", async () => {
  const traced = (threads) =>
    rastty(["render", "showroom", "-o", "-", "--size", "40x20", "--samples", "8", "--threads", threads]);
  const [one, three] = await Promise.all([traced("1"), traced("3")]);
  expect(one.stdout).toContain("▀");
  expect(three.stdout).toBe(one.stdout);
});

it("times a matte model under a white sky, of which a convex one returns its albedo", async () => {
  const { stdout } = await rastty([
    "bench",
    "cube",
    "--mode",
    "pathtrace",
    "--size",
    "40x20",
    "--frames",
    "2",
    "--json",
  ]);
  expect(JSON.parse(stdout).mean).toBe(0.8);
});

it("refines in the viewer while the view is still, and then goes quiet", async () => {
  const session = rasttyInPty(["torus", "--mode", "pathtrace", "--environment", "#808080"]);
  await session.waitFor(/ pathtrace .* \d+ paths/);
  await session.waitFor(() => !/ paths/.test(session.text));
  await sleep(300);
  const written = session.bytes.length;
  await sleep(700);
  expect(session.bytes.length).toBe(written);
  session.type(" ");
  await session.waitFor("refines when still");
});

describe.skipIf(!hasShared)("beside pictures by Blender's Cycles", () => {
  const views = hasShared ? JSON.parse(readFileSync(sharedPath("reference/expected.json"), "utf8")) : [];
  const cases = views.flatMap((view) =>
    Object.entries(view.mostError).map(([mode, most]) => ({ ...view, mode, most, samples: 64 })),
  );
  const early = cases.filter(({ file }) => file === "room.glb").map((room) => ({ ...room, most: 2.8, samples: 16 }));
  it.for([...cases, ...early])(
    "draws $file in $mode within $most of 255",
    async ({ file, picture, yaw, pitch, environment, mode, most, samples }) => {
      const out = path.join(scratchFolder(), "out.ppm");
      const view = `--size 160x160 --zoom 1 --yaw ${yaw} --pitch ${pitch} --background 000 --tone none --no-ao --samples ${samples}`;
      await rastty(["render", file, "-o", out, "--mode", mode, "--environment", environment, ...view.split(" ")], {
        cwd: sharedPath("reference"),
      });
      const [ours, theirs] = [out, sharedPath("reference", picture)].map((name) =>
        readFileSync(name).subarray(-3 * 160 * 160),
      );
      const errors = [...theirs].flatMap((level, at) => {
        const pixel = theirs.subarray(at - (at % 3), at - (at % 3) + 3);
        return pixel.some(Boolean) ? [Math.abs(level - ours[at])] : [];
      });
      expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(most);
    },
  );
});
