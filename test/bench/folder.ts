// Opens the thumbnails of a folder in which some models are huge or broken, and times keys while they are drawn.
// npm run bench:folder -- [--models 500] [--triangles 3000000]
import { linkSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { RASTTY } from "../support/paths.js";
import { environment } from "../support/run.js";
import { meshPly } from "./large-models.js";

const { values } = parseArgs({
  options: { models: { type: "string", default: "500" }, triangles: { type: "string", default: "3000000" } },
});
const [count, columns, rows] = [Number(values.models), 200, 50];
const [HUGE_EVERY, BROKEN_EVERY] = [100, 50];

const cwd = mkdtempSync(join(tmpdir(), "rastty-bench-"));
const usual = meshPly(20_000);
writeFileSync(join(cwd, ".usual"), usual);
writeFileSync(join(cwd, ".broken"), usual.subarray(0, usual.length >> 1));
writeFileSync(join(cwd, ".huge"), meshPly(Number(values.triangles)));
for (let at = 0; at < count; at++) {
  const kind = at % HUGE_EVERY === 2 ? ".huge" : at % BROKEN_EVERY === 5 ? ".broken" : ".usual";
  linkSync(join(cwd, kind), join(cwd, `part-${at}.ply`));
}

const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: "off" });
const env = environment({ TERM: "xterm-256color", COLORTERM: "truecolor" });
const pty = spawn(process.execPath, [RASTTY, "."], { cols: columns, rows, cwd, env });
pty.onData((text) => terminal.write(text));
terminal.onData((answer) => pty.write(answer));
const line = (row: number): string => terminal.buffer.active.getLine(row)?.translateToString() ?? "";
const isDrawing = (): boolean => [...Array(rows).keys()].some((row) => line(row).includes("· · ·"));
const place = (): number => Number(/ · (\d+)\/\d+ · /.exec(line(rows - 1))?.[1] ?? 0);

const waits: number[] = [];
async function press(key: string): Promise<void> {
  const [before, pressedAt] = [place(), performance.now()];
  pty.write(key);
  while (place() === before) await sleep(1);
  waits.push(performance.now() - pressedAt);
}

while (!line(rows - 1).includes("triangles")) await sleep(20);
const start = performance.now();
const seconds = (): string => `${((performance.now() - start) / 1000).toFixed(1)} s`;
await press("T");
for (let isFirst = true; ; isFirst = false) {
  while (isDrawing()) {
    for (const key of place() === count ? ["\x1b[D", "\x1b[C"] : ["\x1b[C", "\x1b[D"]) await press(key);
    await sleep(50);
  }
  if (isFirst) console.log(`the first screen was full after ${seconds()}`);
  if (place() === count) break;
  await press("\x1b[6~");
}
waits.sort((a, b) => a - b);
const [median, longest] = [waits[waits.length >> 1], waits[waits.length - 1]].map((ms) => ms.toFixed(0));
console.log(`all ${count} were seen after ${seconds()}`);
console.log(`${waits.length} keys waited ${median} ms as a rule, and ${longest} ms at most`);
if (process.platform === "linux") {
  const peak = Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pty.pid}/status`, "utf8"))?.[1]);
  console.log(`memory peaked at ${(peak / 1024).toFixed(0)} MB`);
}
pty.kill("SIGKILL");
rmSync(cwd, { recursive: true });
