// npm run bench:startup -- [MODEL...]
// How long commands take from their start to a picture, beside how long Node takes to do nothing.
import { resolve } from "node:path";
import { spawn } from "@lydell/node-pty";
import { RASTTY } from "../support/paths.js";

const ROUNDS = 11;
const TERMINAL = { cols: 200, rows: 50, env: { ...process.env, TERM: "xterm-256color", COLORTERM: "truecolor" } };

/** Milliseconds until a half-block arrives or the program ends. */
function untilPicture(args) {
  return new Promise((done) => {
    const start = performance.now();
    const pty = spawn(process.execPath, args, TERMINAL);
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

const lines = [[], ["--glyphs", "half"]];
for (const path of process.argv.slice(2)) {
  const model = resolve(process.env.INIT_CWD ?? "", path);
  lines.push([model], ["render", model, "-o", "-", "--size", "80x24"]);
}
const commands = [["-e", "0"], ...lines.map((line) => [RASTTY, ...line])];
const samples = commands.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, args] of commands.entries()) samples[index].push(await untilPicture(args));
}
const medians = samples.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
const names = ["node -e 0", ...lines.map((line) => ["rastty", ...line].join(" ").replace(/\S*\//, ""))];
const row = (ms) => ({ "median ms": Math.round(ms), "times Node's": Number((ms / medians[0]).toFixed(2)) });
console.table(Object.fromEntries(names.map((name, index) => [name, row(medians[index])])));
