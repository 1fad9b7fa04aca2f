// npm run bench:startup -- [MODEL...]
// How long commands take from their start to a picture, beside how long Node takes to do nothing.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { spawn } from "@lydell/node-pty";
import { RASTTY } from "../support/paths.js";

const ROUNDS = 11;
// Extra certificates add as much to every start of Node as its own takes, which would flatter each ratio.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
const ENVIRONMENT = { ...inherited, TERM: "xterm-256color", COLORTERM: "truecolor" };

/** Milliseconds until a half-block arrives or the program ends. */
function untilPicture({ args, cache }) {
  return new Promise((done) => {
    const start = performance.now();
    const pty = spawn(process.execPath, args, { cols: 200, rows: 50, env: { ...ENVIRONMENT, XDG_CACHE_HOME: cache } });
    let elapsed: number | undefined;
    pty.onData((text) => {
      if (elapsed !== undefined || !/[▀▄]/.test(text)) return;
      elapsed = performance.now() - start;
      pty.kill("SIGKILL");
    });
    pty.onExit(({ exitCode }) => {
      if (elapsed === undefined && exitCode !== 0) throw new Error(`${args.join(" ")} failed`);
      done(elapsed ?? performance.now() - start);
    });
  });
}

const lines = [[], ["--glyphs", "half"], ["--version"]];
for (const path of process.argv.slice(2)) {
  const model = resolve(process.env.INIT_CWD ?? "", path);
  lines.push([model], ["render", model, "-o", "-", "--size", "80x24"]);
}
const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
const commandsOf = (round) => ({
  "node -e 0": { args: ["-e", "0"], cache: folder },
  ...Object.fromEntries(
    lines.map((line) => [
      ["rastty", ...line].join(" ").replace(/\S*\//, ""),
      { args: [RASTTY, ...line], cache: folder },
    ]),
  ),
  "rastty, filling its cache": { args: [RASTTY], cache: join(folder, String(round)) },
  "rastty, with no cache": { args: [RASTTY], cache: join(folder, "no/such/folder") },
});
const names = Object.keys(commandsOf(0));
const samples = names.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, command] of Object.values(commandsOf(round)).entries())
    samples[index].push(await untilPicture(command));
}
rmSync(folder, { recursive: true });
const medians = samples.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
const row = (ms) => ({ "median ms": Math.round(ms), "times Node's": Number((ms / medians[0]).toFixed(2)) });
console.table(Object.fromEntries(names.map((name, index) => [name, row(medians[index])])));
