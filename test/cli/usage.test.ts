import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { loadCommands } from "../../src/cli/commands/index.js";
import { command as viewer } from "../../src/cli/commands/view.js";
import { flagName } from "../../src/viewer/options/option.js";
import { PYRAMID_OBJ } from "../support/models.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { readProjectFile } from "../support/sources.js";

const commands = await loadCommands();

it.each([
  [
    "--mode shiny",
    '--mode must be one of phong, gouraud, flat, wireframe, hidden-line, points, unlit, normals, depth, raytrace, pbr, pathtrace, splats, not "shiny"',
  ],
  ["--zoom 0", '--zoom must be a number from 0.001 to 100000, not "0"'],
  ["--yaw left", '--yaw must be a number from -36000 to 36000, not "left"'],
  ["--yaw=", "--yaw"],
  ["--aa 1.5", '--aa must be a whole number from 1 to 4, not "1.5"'],
  ["--background blue", "--background must be a colour such as '#101018', or transparent"],
  ["--section z:2", '--section must be an axis, as in z, z=12.5 or z:0.25, not "z:2"'],
  ["--shadows=yes", "--shadows takes no value"],
  ["--fov", "the option --fov needs a value"],
  ["--colour 256", "unknown option: --colour (see --help)"],
  ["-v --no-mirror", "unknown options: -v, --no-mirror (see --help)"],
  ["info -part.obj", "unknown option: -part.obj"],
  ["cube -o a.png", "unknown option: -o (files are written by: rastty render INPUT -o OUTPUT)"],
  ["info", "info needs an input"],
  ["info cube --mode flat", "unknown option: --mode"],
  ["completion csh", 'completion is for bash, zsh, fish, not "csh"'],
  ["render cube", "render needs an output"],
  ["render cube torus -o a.png", "render takes one model"],
  [
    "render cube -o a.jpg",
    "a.jpg: rastty does not write .jpg files; use .png, .ppm, .svg, .gif, .cast, .ans, .txt, or -",
  ],
  ["render cube -o a.png --size 8193x1", '--size must be WIDTHxHEIGHT, each from 1 to 8192, not "8193x1"'],
  ["render cube -o a.ans --size 900x24 --glyphs sixel", "--size is at most 819x409 cells with sixel glyphs"],
  ["render cube -o a.png --frames 3", "a.png holds one frame"],
  ["render cube -o a.gif --part 1/2", "--part needs numbered frames"],
  ["render cube -o %d.png --part 0/2", "--part must be K/N with K from 1 to N"],
  ["render cube -o a.ppm --background transparent", "a .ppm file cannot be transparent"],
  ["render cube -o a.txt --glyphs kitty", "a .txt file cannot hold kitty"],
])("refuses `%s` in one line, with status 2 and nothing written", async (line, message) => {
  const cwd = scratchFolder();
  const { status, stdout, stderr } = await rastty(line.split(" "), { cwd });
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/^rastty: .*\n$/);
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, "", []]);
});

describe.each([["", viewer], ...commands])("rastty %s", (name, { options }) => {
  it("has help with its options and examples", async () => {
    const { status, stdout } = await rastty([name, "--help"].filter(Boolean));
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^Usage: rastty.*Examples:.*rastty/s)]);
    // The build has yargs measure text by its length.
    expect(stdout).toMatch(/^[ -~\n]+$/);
    for (const [option, { hidden }] of Object.entries(options))
      if (!hidden) expect(stdout).toContain(`--${flagName(option)} `);
  });

  it("has each of its options in the docs", () => {
    const docs = readProjectFile("docs/commands.md") + (name === "serve" ? readProjectFile("docs/ssh.md") : "");
    expect(
      Object.keys(options)
        .map(flagName)
        .filter((option) => !new RegExp(`\`--${option}[ \`]`).test(docs)),
    ).toEqual([]);
  });
});

it("takes odd names for inputs as they are", async () => {
  const names = ["007", "1e3", "-dash.obj", "true", "render"];
  const cwd = scratchFolder(Object.fromEntries(names.map((name) => [name, PYRAMID_OBJ])));
  const { stdout } = await rastty(["info", "--json", "-", "--", ...names], { cwd, input: PYRAMID_OBJ });
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).name),
  ).toEqual(["stdin", ...names]);
});

it("lets the last of a repeated option win, so that an alias can be overridden", async () => {
  const [repeated, single] = await Promise.all([rastty(["--yaw", "5", "--yaw", "-40"]), rastty(["--yaw=-40"])]);
  expect(repeated).toMatchObject({ status: 0, stdout: single.stdout });
});

it("colours a message only on a terminal, and not with NO_COLOR", async () => {
  const colorOf = async (env) => {
    const session = rasttyInPty(["info", "nowhere.obj"], { env });
    expect((await session.exited).exitCode).toBe(1);
    expect(session.lines[0]).toBe("rastty: nowhere.obj: no such file or directory");
    return session.cell(0, 0).foreground;
  };
  expect([await colorOf({}), await colorOf({ NO_COLOR: "1" })]).toEqual([1, undefined]);
});

it("says how to get the viewer when SSH gave it no terminal, and prints the frame all the same", async () => {
  const env = { SSH_CONNECTION: "127.0.0.1 50000 127.0.0.1 22", SSH_TTY: undefined };
  const [remote, local] = await Promise.all(
    [env, { SSH_CONNECTION: undefined }].map((env) => rastty(["cube", "--glyphs", "auto"], { env })),
  );
  expect([remote.status, remote.stdout, local.stderr]).toEqual([0, local.stdout, ""]);
  expect(remote.stderr).toMatch(/^rastty: .*ssh -t\n$/);
});
