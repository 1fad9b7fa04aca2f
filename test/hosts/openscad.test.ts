import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it, vi } from "vitest";
import { findOpenscad } from "../../src/hosts/openscad/find.js";
import { boxObj, textStl } from "../formats/samples.js";
import { PROJECT, RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession } from "../support/pty.js";
import { environment, rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { signalAfter } from "./signal-after.js";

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

itWith("openscad").for([[], ["--watch"]])("gives the viewer's program its -D values: %s", async (options) => {
  const cwd = scratchFolder({ "a.scad": "h = 3; cube([1, 2, h]);" });
  const session = new PtySession(process.execPath, [RASTTY, "a.scad", "-D", "h=5", "--spin", "0", ...options], { cwd });
  await session.waitFor("1 × 2 × 5");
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

itWith("openscad").for([
  ["only a preview", "if ($preview) cube(2);", { volume: 8 }],
  ["a final shape too", "cube($preview ? 1 : 2);", { volume: 8 }],
  ["two dimensions", "difference() { square([4, 3]); translate([1, 1]) square(1); }", { max: [4, 3, 0], area: 11 }],
  ["a flat preview", "if ($preview) mirror([1, 0]) square(2);", { min: [-2, 0, 0], area: 4 }],
])("shows a program with %s", async ([, program, facts]) => {
  const { stdout, stderr } = await rastty(["info", "--json", "a.scad"], { cwd: scratchFolder({ "a.scad": program }) });
  expect([JSON.parse(stdout), stderr]).toMatchObject([facts, ""]);
});

itWith("openscad").for([
  ["cube(;", "w/a.scad:1: Parser error"],
  ["include <lib/bad.scad>", "w/lib/bad.scad:1: Parser error"],
  ["assert(false);", "w/a.scad:1: Assertion"],
  ["", "w/a.scad: the result is empty"],
])("names the file at fault in %j", async ([program, start]) => {
  const cwd = scratchFolder({ "w/a.scad": program, "w/lib/bad.scad": "cube(;" });
  expect((await rastty(["info", "w/a.scad"], { cwd })).stderr).toMatch(new RegExp(`^rastty: ${start}.*\n$`));
});

itWith("openscad")(
  "imports from the main file's folder in included text, and from its own in a used file",
  async () => {
    const cwd = scratchFolder({
      "in/a.scad": "include <lib/b.scad>\nuse <lib/c.scad>",
      "in/lib/b.scad": 'import("b.stl"); if (false) surface("b.png");',
      "in/lib/c.scad": 'module c() surface("c.png");',
      "in/b.stl": textStl(),
      "in/b.png": "",
      "in/lib/c.png": "",
    });
    for (const picture of ["in/b.png", "in/lib/c.png"]) {
      expect((await rastty(["render", "in/a.scad", "-o", picture], { cwd })).stderr).toContain("will not overwrite");
    }
  },
);

itWith("openscad", "git")(
  "compares with a version in Git by the manual's recipe, and refuses half of one",
  async () => {
    const top = scratchFolder({ "new/part.scad": "include <size.scad>\ncube(size);", "new/size.scad": "size = 1;" });
    const [cwd, env] = [join(top, "new"), { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" }];
    const program = `"${process.execPath}" "${RASTTY}" diff --json`;
    const commit = "git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a";
    await run("sh", ["-ec", `git init -q; ${commit}; echo 'size = 2;' > size.scad; ${commit}`], { cwd, env });
    const recipe = /^git worktree add[^`]*/m.exec(readFileSync(join(PROJECT, "docs/inspecting.md"), "utf8"))[0];
    const { stdout } = await run("sh", ["-ec", recipe.replace("rastty diff", program)], { cwd, env });
    expect(JSON.parse(/^\{.*/m.exec(stdout)[0]).volumeChange).toBeCloseTo(7);
    expect(readdirSync(top)).toEqual(["new"]);

    const difftool = `echo >> part.scad; git difftool -y -x '${program}' HEAD~1 -- part.scad || true`;
    expect(await run("sh", ["-c", difftool], { cwd, env })).toMatchObject({
      stdout: "",
      stderr: expect.stringMatching(/^rastty: .*size.scad.*use git worktree.*\n$/),
    });
  },
);

it.for([
  ["darwin", "HOME", "Applications/OpenSCAD-2021.01.app/Contents/MacOS/OpenSCAD"],
  ["win32", "ProgramFiles", "OpenSCAD (Nightly)/openscad.exe"],
  ["linux", "PATH", "openscad-nightly"],
])("finds OpenSCAD where %s installs it", async ([platform, variable, program]) => {
  const folder = scratchFolder({ [program]: "" });
  expect(await findOpenscad(platform, { [variable]: folder })).not.toBe(join(folder, program));
  chmodSync(join(folder, program), 0o755);
  expect(await findOpenscad(platform, { [variable]: folder })).toBe(join(folder, program));
});

it("says in one line that the temporary folder is missing", async () => {
  const { cwd, env } = withEndlessOpenscad({ "a.scad": "" });
  const { status, stderr } = await rastty(["info", "a.scad"], { cwd, env: { ...env, TMPDIR: join(cwd, "none") } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: a.scad: .*none \(TMPDIR\): no such file.*\n$/)]);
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

it("ends openscad for a signal that comes the moment that it has started", async () => {
  const { cwd, env } = withEndlessOpenscad({ "a.scad": "" });
  const preload = signalAfter("child_process", "spawn", "result.pid");
  const { stdout } = await run(process.execPath, [...preload, RASTTY, "info", "a.scad"], { cwd, env });
  expect(Number(stdout)).toBeGreaterThan(0);
  await vi.waitUntil(() => hasEnded(Number(stdout)), PATIENCE);
});

it.for(["q", "\t"])("ends openscad when %j cancels the load", async (key) => {
  const { cwd, env, started } = withEndlessOpenscad({ "a.scad": "" });
  const session = new PtySession(process.execPath, [RASTTY, "a.scad", "cube"], { cwd, env });
  const pid = await started();
  session.type(key);
  await vi.waitUntil(() => hasEnded(pid), PATIENCE);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

itWith("openscad")("sets variables with -D, and shows what the program echoes", async () => {
  const cwd = scratchFolder({ "a.scad": 'h = 3; name = "a"; echo(name, area = 2 * h); cube([1, 2, h]);' });
  const { stdout, stderr } = await rastty(["info", "--json", "-D", "h=5", "a.scad", "-D", 'name="b c"'], { cwd });
  expect(JSON.parse(stdout).max).toEqual([1, 2, 5]);
  expect(stderr).toContain('a.scad: ECHO: "b c", area = 10\n');
});

it("keeps the colours of an OpenSCAD that exports them", async () => {
  // As its exporter writes them: a face has no colour, three bytes, or four if it is translucent.
  const faces = "3 0 2 1\\n3 0 1 3 0 0 255 128\\n3 0 3 2 0 0 255\\n3 1 2 3 0 0 255";
  const off = `OFF 4 4 0\\n0 0 0 \\n1 0 0 \\n0 1 0 \\n0 0 1 \\n${faces}\\n`;
  const cwd = scratchFolder({ "a.scad": "", "bin/openscad": `#!/bin/sh\nprintf '${off}'\n` });
  chmodSync(join(cwd, "bin/openscad"), 0o755);
  const env = { PATH: join(cwd, "bin") + delimiter + process.env.PATH, COLORTERM: "truecolor" };
  const { stdout } = await rastty(["render", "a.scad", "--mode", "unlit", "--color", "truecolor", "-o", "-"], {
    cwd,
    env,
  });
  expect(stdout).toContain("2;0;0;255");
});
