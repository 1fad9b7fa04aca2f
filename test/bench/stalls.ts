// The longest that the built viewer's main thread is busy without a break, while opening and after each key:
//   npm run bench:stalls -- [MODEL...] [--only "c,] again"] [--profile FOLDER]
// By default it tries a million triangles and 50,000 meshes. Times are of the CPU, so a busy machine hardly changes them.
// It reads /proc, so it needs Linux.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { RASTTY } from "../support/paths.js";
import { click } from "../viewer/screen.js";
import { crowdedGlb, meshPly } from "./large-models.js";
import { Session } from "./session.js";

const LIMIT_MS = 100;
/** The viewer has finished with a key when all its threads together have used under this much CPU in this long. */
const QUIET = { cpuMs: 40, ms: 700 };
/** Or when it has used this much in all, since a path-traced picture is refined for many minutes. */
const MOST_CPU_MS = 20_000;

/** A name, what is typed, and what undoes it. Those with no undoing set the scene for the next. */
const TRIALS = [
  ["turn", "l"],
  ["f", "f"],
  ["click", click([100, 25]), "R"],
  ["E", "E", "E"],
  ["c", "c"],
  ["]", "]"],
  ["] again", "]"],
  ["turn while cut", "l", "ccc"],
  ["i", "i", "i"],
  ["P", "P", "P"],
  ["v", "v", "v"],
  ["B", "B", "B"],
  ["X", "X", "R"],
  ["x", "x", "x"],
  ["m", "m", "M"],
  ["M", "M", "m"],
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, profile: { type: "string" } },
});
const trials = TRIALS.filter(([name]) => values.only?.split(",").includes(name) ?? true);
const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));

function write(name: string, bytes: Uint8Array | string): string {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function longestBlocks(model: string) {
  const log = write("blocks", "");
  const probe = new URL(`stall-probe.js?${new URLSearchParams({ log })}`, import.meta.url);
  const profiling = values.profile ? ["--cpu-prof", "--cpu-prof-interval=4000", "--cpu-prof-dir", values.profile] : [];
  const session = new Session([...profiling, "--import", probe.href, RASTTY, model, "--spin", "0"]);
  async function longestUntilQuiet(): Promise<number> {
    const limit = session.cpuMs + MOST_CPU_MS;
    while ((await session.during(QUIET.ms)).cpuMs > QUIET.cpuMs && session.cpuMs < limit);
    const blocks = readFileSync(log, "latin1").split("\n").map(Number);
    write("blocks", "");
    return Math.max(...blocks);
  }
  await session.firstFrame;
  const longest = { opening: await longestUntilQuiet() };
  for (const [name, ...typed] of trials) {
    for (const keys of typed) {
      session.pty.write(keys);
      longest[name] = Math.max(longest[name] ?? 0, await longestUntilQuiet());
    }
  }
  await session.quit();
  return longest;
}

try {
  const made = () => [write("million.ply", meshPly(1e6)), write("50000-meshes.glb", crowdedGlb(50_000))];
  const table = {};
  for (const model of positionals.length > 0 ? positionals : made()) {
    for (const [name, ms] of Object.entries(await longestBlocks(model))) {
      table[name] = { ...table[name], [basename(model)]: ms };
    }
  }
  console.log(`The longest block of the main thread, in ms of CPU, at 200x50. The limit is ${LIMIT_MS}.`);
  console.table(table);
} finally {
  rmSync(folder, { recursive: true });
}
