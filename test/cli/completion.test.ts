import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession } from "../support/pty.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

/** What is typed before Tab, and what the line then becomes. */
const COMPLETIONS = [
  ["rastty ren", "rastty render"],
  ["rastty --wat", "rastty --watch"],
  ["rastty render --mode hid", "rastty render --mode hidden-line"],
  ["rastty render pinh", "rastty render pinhole"],
  ["rastty info cub", "rastty info cub"],
  ["rastty info cubi", "rastty info cubist.obj"],
  ["rastty par", "rastty parts/"],
  ["rastty parts/tw", "rastty parts/two\\ words.stl"],
];

const FILES = { "cubist.obj": "", "parts/two words.stl": "" };

async function expectCompletionsIn(shell, args, setUp) {
  const cwd = scratchFolder(FILES);
  const home = scratchFolder();
  symlinkSync(RASTTY, path.join(home, "rastty"));
  const session = new PtySession(shell, args, { cwd, env: { HOME: home, PATH: `${home}:${process.env.PATH}` } });
  session.type(`${setUp} source <(rastty completion ${shell}); PS1='ready> '\r`);
  await session.waitFor(/^ready>/m);
  for (const [index, [typed, completed]] of COMPLETIONS.entries()) {
    session.type(`${typed}\t@${index}`);
    await session.waitFor(`@${index}`);
    const line = session.lines.findLast((each) => each.startsWith("ready> "));
    expect(line.replace(/ ?@\d$/, "")).toBe(`ready> ${completed}`);
    session.type("\x15");
  }
}

itWith("bash")("completes commands, options, values, demos and files in bash", async () => {
  await expectCompletionsIn("bash", ["--norc"], "");
});

itWith("zsh")("completes them in zsh", async () => {
  await expectCompletionsIn("zsh", ["-f"], "autoload -U compinit; compinit -uD;");
});

itWith("fish")("completes them in fish, which SHELL names", async () => {
  const { stdout: script } = await rastty(["completion"], { env: { SHELL: "/usr/bin/fish" } });
  const cwd = scratchFolder({ ...FILES, "script.fish": script });
  const offered = async (line) => {
    const { stdout } = await run("fish", ["-N", "-c", `source script.fish; complete -C '${line}'`], { cwd });
    return stdout.match(/^[^\t\n]+/gm).sort();
  };
  expect(await offered("rastty ren")).toContain("render");
  expect(await offered("rastty info cub")).toEqual(["cube", "cubist.obj"]);
  expect(await offered("rastty render --mode hid")).toEqual(["hidden-line"]);
  expect(await offered("rastty info --")).toEqual(["--define", "--help", "--json", "--root"]);
});
