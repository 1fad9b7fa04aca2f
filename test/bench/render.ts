// npm run bench -- BASELINE MODEL... [--embree PROGRAM]
// BASELINE draws the same view with Mesa's llvmpipe. It takes MODEL WIDTH HEIGHT FRAMES and prints what `bench --json` does.
// PROGRAM traces it with Intel's Embree, and takes `rays` or `paths` after those.
import { execFileSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { RASTTY } from "../support/paths.js";
import { gpuRows } from "./gpu.js";

const SIZES = ["400x200", "1280x720"];
const ROUNDS = 3;
/** About how long one timed run lasts, within these counts of frames. */
const RUN = { ms: 1500, fewest: 20, most: 360 };

// npm runs scripts in the project's root, wherever it was started.
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? "", path);
const { values, positionals } = parseArgs({ options: { embree: { type: "string" } }, allowPositionals: true });
const [baseline, ...models] = positionals.map(fromCaller);
if (models.length === 0) {
  console.error("usage: npm run bench -- BASELINE MODEL... [--embree PROGRAM]");
  process.exit(2);
}

const json = (program, args, env = {}) =>
  JSON.parse(execFileSync(program, args.map(String), { encoding: "utf8", env: { ...process.env, ...env } }));

function ours(input, size, threads, ...options) {
  const args = [RASTTY, "bench", input, "--json", "--size", size, "--threads", threads, ...options];
  return (frames) => json(process.execPath, [...args, "--frames", frames]);
}

/** With no rasterizer threads, llvmpipe does everything on the calling one. */
function theirs(model, size, threads) {
  const env = { LP_NUM_THREADS: String(threads === 1 ? 0 : threads) };
  return (frames) => json(baseline, [model, ...size.split("x"), frames], env);
}

/** Runs each in turn, on the same frames, and keeps the median round of each. */
function compare(...runs) {
  const slowest = Math.max(...runs.map((run) => run(3)).map((timing) => timing.wallMsPerFrame ?? timing.cpuMsPerFrame));
  const frames = Math.max(RUN.fewest, Math.min(RUN.most, Math.round(RUN.ms / slowest)));
  const rounds = Array.from({ length: ROUNDS }, () => runs.map((run) => run(frames)));
  const median = (values) => values.toSorted((a, b) => a - b)[ROUNDS >> 1];
  return runs.map((_, index) => ({
    ...rounds[0][index],
    cpu: median(rounds.map((round) => round[index].cpuMsPerFrame)),
    wall: median(rounds.map((round) => round[index].wallMsPerFrame)),
  }));
}

/** Prints a Markdown table's head, and returns what prints each row as soon as it is known. */
function table(title, ...headings) {
  const widths = headings.map((heading, column) => Math.max(heading.length, column === 0 ? 24 : 9));
  const row = (...cells) => {
    const padded = cells.map((cell, column) => String(cell)[column === 0 ? "padEnd" : "padStart"](widths[column]));
    console.log(`| ${padded.join(" | ")} |`);
  };
  console.log(`\n${title}\n`);
  row(...headings);
  row(...widths.map((width, column) => (column === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`)));
  return row;
}

const ms = (value) => value.toFixed(2);
const times = (slow, fast) => `${(slow / fast).toFixed(2)}x`;

const rasterRow = table(
  "Against llvmpipe, in milliseconds a frame",
  ...["model", "triangles", "size", "threads", "llvmpipe CPU", "rastty CPU", "CPU ratio", "wall ratio", "covered"],
);
const scaling = [];
for (const model of models) {
  for (const size of SIZES) {
    const runs = [1, 2].flatMap((threads) => [theirs(model, size, threads), ours(model, size, threads)]);
    const results = compare(...runs);
    for (const threads of [1, 2]) {
      const [them, us] = results.slice(2 * threads - 2);
      const difference = `${((100 * (us.covered - them.covered)) / them.covered).toFixed(2)}%`;
      const ratios = [times(them.cpu, us.cpu), times(them.wall, us.wall)];
      rasterRow(basename(model), us.triangles, size, threads, ms(them.cpu), ms(us.cpu), ...ratios, difference);
    }
    scaling.push([basename(model), size, results[1], results[3]]);
  }
}

const effectRow = table(
  `Mirrors and rays at ${SIZES[0]} on one thread, in milliseconds a frame`,
  ...["scene", "rastty CPU", "llvmpipe rasterizing", "CPU ratio"],
);
const [small] = SIZES;
for (const demo of ["mirror", "mirror-ball"]) effectRow(demo, ms(compare(ours(demo, small, 1))[0].cpu), "", "");
for (const model of models) {
  const traced = [1, 2].map((threads) => ours(model, small, threads, "--mode", "raytrace"));
  const [them, one, two] = compare(theirs(model, small, 1), ...traced);
  const name = `${basename(model)}, ray traced`;
  effectRow(name, ms(one.cpu), ms(them.cpu), times(them.cpu, one.cpu));
  scaling.push([name, small, one, two]);
}

if (values.embree) {
  const embreeRow = table(
    `Against Embree at ${small} on one thread, in milliseconds a frame`,
    ...["model", "Embree CPU", "rastty CPU", "CPU ratio"],
  );
  for (const [work, mode] of Object.entries({ rays: "raytrace", paths: "pathtrace" })) {
    for (const model of models) {
      const embree = (frames) => json(fromCaller(values.embree), [model, ...small.split("x"), frames, work]);
      const [them, us] = compare(embree, ours(model, small, 1, "--mode", mode));
      embreeRow(`${basename(model)}, ${work}`, ms(them.cpu), ms(us.cpu), times(them.cpu, us.cpu));
    }
  }
}

const threadRow = table("Two threads, in wall-clock milliseconds a frame", "model", "size", "one", "two", "speed-up");
for (const [name, size, one, two] of scaling)
  threadRow(name, size, ms(one.wall), ms(two.wall), times(one.wall, two.wall));

const gpuRow = table(
  "The GPU against one core at 1920x1080, in wall-clock milliseconds a frame with the picture read back",
  ...["frame", "one core", "GPU", "speed-up", "target", "adapter"],
);
for await (const cells of gpuRows(models)) gpuRow(...cells);
