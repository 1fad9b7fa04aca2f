import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it, vi } from "vitest";
import { boxObj } from "../formats/samples.js";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession } from "../support/pty.js";
import { environment, rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

const PATIENCE = { timeout: 30_000 };

/** A folder whose `openscad` notes its process id and then waits. */
function withEndlessOpenscad(files) {
  const cwd = scratchFolder({ ...files, "bin/openscad": '#!/bin/sh\necho $$ > "$0.pid"\nexec sleep 100\n' });
  chmodSync(join(cwd, "bin/openscad"), 0o755);
  mkdirSync(join(cwd, "tmp"));
  const pidFile = join(cwd, "bin/openscad.pid");
  const started = () => vi.waitUntil(() => existsSync(pidFile) && Number(readFileSync(pidFile, "utf8")), PATIENCE);
  return {
    cwd,
    env: { PATH: join(cwd, "bin") + delimiter + process.env.PATH, TMPDIR: join(cwd, "tmp") },
    pidFile,
    started,
  };
}

/** A process that nobody has waited for is still listed, as a zombie. */
function hasEnded(pid) {
  try {
    process.kill(pid, 0);
    return existsSync("/proc") && /\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}

itWith("openscad")("builds a program, whatever its name", async () => {
  const name = "-o $(touch x); a.scad";
  const cwd = scratchFolder({ [name]: "include <lib/size.scad>\ncube([1, 2, h]);", "lib/size.scad": "h = 3;" });
  const { stdout, stderr } = await rastty(["info", "--json", `./${name}`], { cwd });
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ format: "OpenSCAD", up: "z", max: [1, 2, 3], volume: 6 }, ""]);
  expect(readdirSync(cwd).sort()).toEqual([name, "lib"]);
});

itWith("openscad")("follows what a program includes, and shows its errors under the last good model", async () => {
  const cwd = scratchFolder({ "a.scad": "include <lib/shape.scad>", "lib/shape.scad": "cube(1);" });
  const session = new PtySession(process.execPath, [RASTTY, "a.scad", "--watch"], { cwd, columns: 120 });
  await session.waitFor(/\b12 tri/);
  writeFileSync(join(cwd, "lib/shape.scad"), "\ncube(;");
  await session.waitFor("lib/shape.scad:2: Parser error: syntax error");
  expect(session.text).toMatch(/[▀▄]/);
  writeFileSync(join(cwd, "lib/shape.scad"), "cylinder(h = 1, r = 1, $fn = 3);");
  await session.waitFor(/\b8 tri/);
});

itWith("openscad")("protects the files that a program reads, and keeps it to its own folder", async () => {
  const program = 'cube(1); if (false) surface("map.png");';
  const cwd = scratchFolder({
    "in/a.scad": program,
    "in/map.png": "",
    "in/b.scad": 'surface(str("..", "/c.dat"));',
    "c.dat": "1 2\n3 4\n",
  });
  expect((await rastty(["render", "in/a.scad", "-o", "in/map.png"], { cwd })).stderr).toContain("will not overwrite");
  expect((await rastty(["info", "in/b.scad"], { cwd })).stderr).toMatch(
    /^rastty: in\/b.scad: .*c.dat leads outside.*--root DIR\n$/,
  );
  expect((await rastty(["info", "in/b.scad", "--root", "."], { cwd })).status).toBe(0);
});

it("says in one line that openscad is missing", async () => {
  const cwd = scratchFolder({ "a.scad": "cube(1);" });
  const { status, stderr } = await rastty(["info", "a.scad"], { cwd, env: { PATH: cwd } });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^rastty: a.scad: .*openscad, which is not on the PATH.*\n$/),
  ]);
});

it("runs no program that is found in a folder or named by a file", async () => {
  const scene = JSON.stringify({ version: 1, objects: [{ model: "in/a.scad" }] });
  const { cwd, env, pidFile } = withEndlessOpenscad({ "in/a.scad": "cube(1);", "in/b.obj": boxObj(), "a.json": scene });
  expect(JSON.parse((await rastty(["info", "--json", "in"], { cwd, env })).stdout)).toMatchObject({ name: "b.obj" });
  expect((await rastty(["info", "a.json"], { cwd, env })).stderr).toContain("is run only if you name it yourself");
  expect(existsSync(pidFile)).toBe(false);
});

it("ends openscad when a signal ends rastty", async () => {
  const { cwd, env, started } = withEndlessOpenscad({ "a.scad": "" });
  const child = spawn(process.execPath, [RASTTY, "info", "a.scad"], { cwd, env: environment(env) });
  const pid = await started();
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
  await vi.waitUntil(() => hasEnded(pid), PATIENCE);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

it.for(["q", "\t"])("ends openscad when %j cancels the load", async (key) => {
  const { cwd, env, started } = withEndlessOpenscad({ "a.scad": "" });
  const session = new PtySession(process.execPath, [RASTTY, "a.scad", "cube"], { cwd, env });
  const pid = await started();
  session.type(key);
  await vi.waitUntil(() => hasEnded(pid), PATIENCE);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
