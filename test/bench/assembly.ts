// npm run bench:assembly -- [SCALE...]
// The time and peak memory of `rastty measure`. At scale 1 a model has a million triangles or 1,000 parts, and should take
// under 5 s and 1 GB. Time that is linear grows four times from the first scale to the second.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import * as vec3 from "../../src/math/vec3.js";
import { box, circle, lathe, mapped, shifted, stlOf, tube } from "../support/solids.js";
import { costOf, ringStl } from "./inspecting.js";

/** One plate with a counterbored hole of 64 sides, and 640 triangles, in each square of a grid. */
function plateStl(triangles: number): Buffer {
  const side = Math.round(Math.sqrt(triangles / 640));
  const square = circle(1, 64).map(([x, y]) =>
    [x, y].map((value) => Math.round((320 * value) / Math.max(Math.abs(x), Math.abs(y))) / 64),
  );
  const ring = (outline, z) => outline.map(([x, y]) => [x, y, z]);
  const rings = [
    ring(square, 5),
    ring(circle(4, 64), 5),
    ring(circle(4, 64), 3),
    ring(circle(2, 64), 3),
    ring(circle(2, 64), 0),
    ring(square, 0),
  ];
  const band = (low, high) =>
    low.flatMap((point, at) => [
      [point, low[(at + 1) % 64], high[(at + 1) % 64]],
      [point, high[(at + 1) % 64], high[at]],
    ]);
  const [cell, edges] = [rings.slice(1).flatMap((next, at) => band(rings[at], next)), band(rings[5], rings[0])];
  const isOutside = (corners) =>
    [0, 1].some((axis) => [-5, 10 * side - 5].some((end) => corners.every((point) => point[axis] === end)));
  return stlOf(
    ...Array.from({ length: side * side }, (_, at) => {
      const place = [10 * (at % side), 10 * Math.floor(at / side), 0];
      return [...shifted(cell, place), ...shifted(edges, place).filter(isOutside)];
    }),
  );
}

/** On one base, stacks of two washers with a bolt through them, all askew. With no play, their facets clash, and every tenth bolt is too thick. */
function assemblyObj(parts: number, play: number): string {
  const side = Math.ceil(Math.sqrt(parts / 3));
  const boltOf = (radius) =>
    lathe(
      [
        [0, 1],
        [radius, 1],
        [radius, 8 + 2 * play],
        [5, 8 + 2 * play],
        [5, 11],
        [0, 11],
      ],
      40,
    );
  const [washer, bolts] = [tube(8, 3, 4, 48), [boltOf(3 - play), boltOf(play > 0 ? 3 - play : 3.1)]];
  const stacks = Array.from({ length: Math.round((parts - 1) / 3) }, (_, at) =>
    [washer, shifted(washer, [0, 0, 4 + play]), bolts[Number(at % 10 === 0)]].map((part) =>
      shifted(part, [20 * (at % side), 20 * Math.floor(at / side), play]),
    ),
  );
  const lines = [box([-10, -10, -5], [20 * side, 20 * side, 0]), ...stacks.flat()].flatMap((triangles, at) => [
    `o part${at}`,
    ...mapped(triangles, (point) => vec3.rotate(point, [0.6, 0, 0.8], 0.7)).map(
      (corners) =>
        `${corners.map((point) => `v ${point.map((value) => value.toFixed(6)).join(" ")}\n`).join("")}f -3 -2 -1`,
    ),
  ]);
  return lines.join("\n");
}

const MODELS = {
  "ring.stl": (scale) => ringStl(1e6 * scale, Math.round(Math.sqrt((1e6 * scale) / 6)), 0),
  "plate.stl": (scale) => plateStl(1e6 * scale),
  "loose.obj": (scale) => assemblyObj(1000 * scale, 0.2),
  "tight.obj": (scale) => assemblyObj(1000 * scale, 0),
};

const cwd = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const scales = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [0.25, 1];
const rows = Object.entries(MODELS).flatMap(([model, make]) =>
  scales.map((scale) => {
    writeFileSync(path.join(cwd, model), make(scale));
    const { report, ...cost } = costOf(`measure ${model}`, cwd);
    const { parts, holes, clashes, minGap } = report;
    return { model, scale, ...cost, parts: parts.length, holes: holes.length, clashes: clashes.length, minGap };
  }),
);
rmSync(cwd, { recursive: true });
console.table(rows);
