import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { PYRAMID_OBJ } from "../../support/models.js";
import { RASTTY } from "../../support/paths.js";
import { rasttyInPty } from "../../support/pty.js";
import { rastty, run } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";

const LONG_JOB = ["--size", "200x200", "--frames", "1000000"];
const contentsOf = (folder) =>
  Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), "latin1")]));

it.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2", "SIGXCPU"])(
  "leaves the old file, and nothing else, after %s",
  async (signal) => {
    const cwd = scratchFolder({ "a.gif": "old" });
    const child = spawn(
      "sh",
      ["-c", 'ulimit -c 0; exec "$@"', "-", process.execPath, RASTTY, "render", "cube", "-o", "a.gif", ...LONG_JOB],
      { cwd },
    );
    onTestFinished(() => child.kill("SIGKILL"));
    const isWriting = () => Object.values(contentsOf(cwd)).some((content) => content.startsWith("GIF89a"));
    await vi.waitFor(() => expect(isWriting()).toBe(true), 30_000);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect(contentsOf(cwd)).toEqual({ "a.gif": "old" });
  },
);

it("shows a bar during a long job, and Ctrl+C leaves only whole frames", async () => {
  const cwd = scratchFolder();
  const session = rasttyInPty(["render", "cube", "-o", "%d.ppm", ...LONG_JOB], { cwd });
  await session.waitFor(/░ +0% writing %d.ppm/);
  await session.waitFor(() => fs.readdirSync(cwd).some((name) => name.endsWith(".ppm")));
  session.type("\x03");
  expect((await session.exited).signal).toBe(2);
  const sizes = fs.readdirSync(cwd).map((name) => name.endsWith(".ppm") && fs.statSync(path.join(cwd, name)).size);
  expect(new Set(sizes)).toEqual(new Set(["P6\n200 200\n255\n".length + 3 * 200 * 200]));
});

it("leaves the old file when there is no room for the new one", async () => {
  const cwd = scratchFolder({ "a.ppm": "old" });
  const { status, stderr } = await run("bash", ["-c", 'ulimit -f 8; "$0" render cube -o a.ppm', RASTTY], { cwd });
  expect([status, stderr]).toEqual([1, "rastty: cannot write a.ppm: file too large\n"]);
  expect(contentsOf(cwd)).toEqual({ "a.ppm": "old" });
});

it.skipIf(!fs.existsSync("/dev/full"))("says so when standard output is a full disk", async () => {
  const { status, stderr } = await run("bash", ["-c", '"$0" render cube -o - > /dev/full', RASTTY]);
  expect([status, stderr]).toEqual([1, "rastty: standard output: no space left on device\n"]);
});

it.each([
  ["file/a.png", "cannot write file/a.png: not a directory"],
  ["folder.png", "cannot write folder.png: it is a folder"],
  [`${"a".repeat(300)}.png`, "name too long"],
])("refuses a path that cannot be written before it reads the model (%#)", async (output, message) => {
  const cwd = scratchFolder({ file: "", "folder.png/inside": "", "broken.obj": "f 1 2 3" });
  const { status, stderr } = await rastty(["render", "broken.obj", "-o", output], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`${message}\n`)]);
});

it("makes no folder when the model cannot be read", async () => {
  const cwd = scratchFolder();
  expect((await rastty(["render", "gone.obj", "-o", "frames/%d.png"], { cwd })).status).toBe(1);
  expect(fs.readdirSync(cwd)).toEqual([]);
});

it.each([
  ["model.txt", "./model.txt"],
  ["model.txt", "link.txt"],
  ["model.txt", "paint2.ppm"],
  ["model.txt", "paint%d.ppm"],
])("rendering %s, will not overwrite an input by the name %s", async (input, output) => {
  const cwd = scratchFolder({
    "model.txt": `mtllib model.mtl\nusemtl paint\nvt 0 0\n${PYRAMID_OBJ}f 1/1 2/1 3/1\n`,
    "model.mtl": "newmtl paint\nmap_Kd paint2.ppm\n",
    "paint2.ppm": "P6\n1 1\n255\nabc",
  });
  fs.symlinkSync("model.txt", path.join(cwd, "link.txt"));
  const before = contentsOf(cwd);
  const { status, stderr } = await rastty(["render", input, "-o", output], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: will not overwrite \S+: it is an input\n$/)]);
  expect(contentsOf(cwd)).toEqual(before);
});

it.each([
  ["out of reach", "../../art/paint.ppm", "art/paint.ppm", "will not overwrite"],
  ["found by its last part", "C:\\art\\PAINT.ppm", "in/textures/paint.ppm", "will not overwrite"],
  ["that a new file would hide", "paint.ppm", "in/source/paint.ppm", "will not write"],
])("keeps a texture that is %s", async (_, reference, output, refusal) => {
  const paint = "P6\n1 1\n255\nabc";
  const cwd = scratchFolder({
    "in/source/model.obj": `mtllib model.mtl\nusemtl paint\n${PYRAMID_OBJ}`,
    "in/source/model.mtl": `newmtl paint\nmap_Kd ${reference}\n`,
    "in/textures/paint.ppm": paint,
    "art/paint.ppm": paint,
  });
  const { status, stderr } = await rastty(["render", "in/source/model.obj", "-o", output], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`${refusal} ${output}: `)]);
  expect([contentsOf(`${cwd}/art`), contentsOf(`${cwd}/in/textures`)]).toEqual(Array(2).fill({ "paint.ppm": paint }));
});

it("keeps the textures of a material library that is out of reach", async () => {
  const cwd = scratchFolder({
    "in/model.obj": `mtllib ../art/model.mtl\nusemtl paint\n${PYRAMID_OBJ}`,
    "art/model.mtl": "newmtl paint\nmap_Kd paint.ppm\n",
    "art/paint.ppm": "P6\n1 1\n255\nabc",
  });
  const { status, stderr } = await rastty(["render", "in/model.obj", "-o", "art/paint.ppm"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/--root DIR\n.*will not overwrite art.paint.ppm/)]);
});

it("writes a picture again that only shares its name with a texture", async () => {
  const cwd = scratchFolder({
    "model.obj": `mtllib model.mtl\nusemtl paint\n${PYRAMID_OBJ}`,
    "model.mtl": "newmtl paint\nmap_Kd maps/model.ppm\n",
    "maps/model.ppm": "P6\n1 1\n255\nabc",
    "model.ppm": "old",
  });
  expect((await rastty(["render", "model.obj", "-o", "model.ppm", "--size", "2x2"], { cwd })).status).toBe(0);
});

it("will not overwrite the file that standard input comes from", async () => {
  const cwd = scratchFolder({ "model.txt": PYRAMID_OBJ });
  const { status } = await run("sh", ["-c", '"$0" render - -o model.txt < model.txt', RASTTY], { cwd });
  expect([status, contentsOf(cwd)]).toEqual([1, { "model.txt": PYRAMID_OBJ }]);
});

it("replaces what a link points to, and keeps a private file private", async () => {
  const cwd = scratchFolder({ "real/a.ppm": "old" });
  const [real, link] = [path.join(cwd, "real/a.ppm"), path.join(cwd, "link.ppm")];
  fs.chmodSync(real, 0o600);
  fs.symlinkSync(real, link);
  await rastty(["render", "cube", "-o", "link.ppm", "--size", "2x2"], { cwd });
  expect(fs.readFileSync(real, "latin1")).toMatch(/^P6/);
  expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(real).mode & 0o777]).toEqual([true, 0o600]);
});

it("makes the file that a dangling link points to", async () => {
  const cwd = scratchFolder();
  fs.symlinkSync("real.ppm", path.join(cwd, "link.ppm"));
  await rastty(["render", "cube", "-o", "link.ppm", "--size", "2x2"], { cwd });
  expect(fs.readFileSync(path.join(cwd, "real.ppm"), "latin1")).toMatch(/^P6/);
});

it("writes into a named pipe, and leaves it one", async () => {
  const line = 'mkfifo a.ppm; "$0" render cube -o a.ppm --size 2x2 & cat a.ppm; wait; test -p a.ppm';
  const { status, bytes } = await run("bash", ["-c", line, RASTTY], { cwd: scratchFolder() });
  expect([status, bytes.length]).toEqual([0, "P6\n2 2\n255\n".length + 12]);
});
