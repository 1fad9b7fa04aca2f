// npm run bench:inspect -- [TRIANGLES...]
// The time and peak memory of `rastty check` and `rastty diff` on binary STL files. At a million triangles each should
// take under 5 s and 1 GB, and time that is linear in the triangles grows four times from the first size to the second.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { costOf, ringStl } from "./inspecting.js";

const RUNS = ["check old.stl", "check old.stl --min-wall 1 --bed 70x70x70", "diff old.stl remeshed.stl"];

const cwd = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const rows = (process.argv.length > 2 ? process.argv.slice(2).map(Number) : [250_000, 1e6]).flatMap((triangles) => {
  const sides = Math.round(Math.sqrt(triangles / 6));
  writeFileSync(path.join(cwd, "old.stl"), ringStl(triangles, sides, 0));
  writeFileSync(path.join(cwd, "remeshed.stl"), ringStl(triangles, Math.round(1.1 * sides), 2.5));
  return RUNS.map((line) => {
    const { report, ...cost } = costOf(line, cwd);
    return { line, triangles, ...cost, answer: report.passed ?? report.maxDistance };
  });
});
rmSync(cwd, { recursive: true });
console.table(rows);
