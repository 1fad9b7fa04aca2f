// Rewrites every texture of a watched model, and times the reload and the longest wait for a key meanwhile.
// npm run bench:watch -- [TEXTURES...] [--rastty PATH]
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { RASTTY } from "../support/paths.js";
import { environment } from "../support/run.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rastty: { type: "string", default: RASTTY } },
});

async function measure(count: number): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), "rastty-bench-"));
  const numbers = [...Array(count).keys()];
  const paint = async (texel: string): Promise<void> => {
    for (const n of numbers) await writeFile(join(cwd, `${n}.ppm`), `P6\n1 1\n255\n${texel}`);
  };
  const faces = numbers.map((n) => `usemtl ${n}\nf 1/1 2/1 3/1\n`).join("");
  writeFileSync(join(cwd, "a.obj"), `mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n${faces}`);
  writeFileSync(join(cwd, "a.mtl"), numbers.map((n) => `newmtl ${n}\nmap_Kd ${n}.ppm\n`).join(""));
  await paint("abc");

  const terminal = new xterm.Terminal({ cols: 100, rows: 40, allowProposedApi: true, logLevel: "off" });
  const args = [values.rastty, "a.obj", "--watch", "--spin", "0", "--zoom", "0.1"];
  const pty = spawn(process.execPath, args, { cols: 100, rows: 40, cwd, env: environment({ TERM: "xterm-256color" }) });
  pty.onData((text) => terminal.write(text));
  terminal.onData((answer) => pty.write(answer));
  const shows = (text: string): boolean =>
    [...Array(terminal.rows).keys()].some((row) =>
      terminal.buffer.active.getLine(row)?.translateToString().includes(text),
    );
  while (!shows("triangles")) await sleep(20);
  await sleep(1000);

  let [writtenAt, longestWait] = [0, 0];
  const painting = paint("xyz").then(() => {
    // The status line then shows when the last version is on screen.
    appendFileSync(join(cwd, "a.obj"), "f 1/1 3/1 2/1\n");
    writtenAt = performance.now();
  });
  for (let isSteering = false; !shows(`${(count + 1).toLocaleString("en")} triangles`); isSteering = !isSteering) {
    const pressedAt = performance.now();
    pty.write("L");
    while (shows("move the light") === isSteering) await sleep(2);
    longestWait = Math.max(longestWait, performance.now() - pressedAt);
    await sleep(100);
  }
  const seconds = (performance.now() - writtenAt) / 1000;
  console.log(
    `${count} textures: reloaded ${seconds.toFixed(1)} s after the last; a key waited ${longestWait.toFixed(0)} ms at most`,
  );
  await painting;
  pty.kill("SIGKILL");
  rmSync(cwd, { recursive: true });
}

for (const count of positionals.length > 0 ? positionals : [1000, 5000]) await measure(Number(count));
