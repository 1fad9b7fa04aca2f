// npm run bench:load -- [MODEL | TRIANGLES]...
// Time and peak memory from the start of `rastty` to its first picture, beside `assimp info`, which only reads the file.
// A number stands for a torus of about that many triangles, as OBJ, binary STL and binary PLY; the default is a million.
// It needs GNU time and assimp (Debian's `time` and `assimp-utils`).
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { RASTTY } from "../support/paths.js";

const ROUNDS = 3;

/** Writes a ring of the torus at a time, so that any size fits in memory. */
function writeTorus(triangles, folder) {
  const sides = Math.round(Math.sqrt(triangles / 8));
  const rings = Math.round(triangles / 2 / sides);
  const [obj, stl, ply] = ["obj", "stl", "ply"].map((extension) => join(folder, `torus-${triangles}.${extension}`));
  const indexAt = (ring, side) => (ring % rings) * sides + (side % sides);
  const vertex = (index) => {
    const [around, across] = [Math.floor(index / sides) / rings, (index % sides) / sides].map(
      (turns) => 2 * Math.PI * turns,
    );
    const reach = 3 + Math.cos(across);
    return [reach * Math.cos(around), reach * Math.sin(around), Math.sin(across)];
  };
  const bytesOf = (type, values) => Buffer.from(type.from(values).buffer);
  const eachSide = (make) => Array.from({ length: sides }, (_, side) => make(side));

  const header = [
    "ply\nformat binary_little_endian 1.0",
    `element vertex ${rings * sides}\nproperty float x\nproperty float y\nproperty float z`,
    `element face ${2 * rings * sides}\nproperty list uchar int vertex_indices\nend_header\n`,
  ];
  appendFileSync(ply, header.join("\n"));
  appendFileSync(stl, Buffer.concat([Buffer.alloc(80), bytesOf(Uint32Array, [2 * rings * sides])]));
  for (let ring = 0; ring < rings; ring++) {
    const points = eachSide((side) => vertex(indexAt(ring, side)));
    appendFileSync(obj, points.map((point) => `v ${point.map((value) => value.toFixed(6)).join(" ")}\n`).join(""));
    appendFileSync(ply, bytesOf(Float32Array, points.flat()));
  }
  for (let ring = 0; ring < rings; ring++) {
    const faces = eachSide((side) => [
      [indexAt(ring, side), indexAt(ring + 1, side), indexAt(ring + 1, side + 1)],
      [indexAt(ring, side), indexAt(ring + 1, side + 1), indexAt(ring, side + 1)],
    ]).flat();
    const [facets, lists] = [Buffer.alloc(50 * faces.length), Buffer.alloc(13 * faces.length, 3)];
    for (const [at, face] of faces.entries()) {
      for (const [corner, index] of face.entries()) {
        lists.writeInt32LE(index, 13 * at + 1 + 4 * corner);
        for (const [axis, value] of vertex(index).entries())
          facets.writeFloatLE(value, 50 * at + 12 * (corner + 1) + 4 * axis);
      }
    }
    appendFileSync(obj, faces.map(([a, b, c]) => `f ${a + 1} ${b + 1} ${c + 1}\n`).join(""));
    appendFileSync(stl, facets);
    appendFileSync(ply, lists);
  }
  return [obj, stl, ply];
}

function measure(command) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync("time", ["-f", "%M", ...command], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${error ?? stderr}`);
  return { ms: performance.now() - start, megabytes: Number(String(stderr).trim().split("\n").at(-1)) / 1024 };
}

function compare(model) {
  const commands = [
    [process.execPath, RASTTY, "render", model, "-o", "-", "--size", "200x50", "--color", "truecolor"],
    ["assimp", "info", model],
  ];
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(measure));
  const [ours, theirs] = commands.map(
    (_, which) => rounds.map((round) => round[which]).sort((a, b) => a.ms - b.ms)[ROUNDS >> 1],
  );
  return {
    "file MB": Math.round(statSync(model).size / 2 ** 20),
    "rastty ms": Math.round(ours.ms),
    "rastty MB": Math.round(ours.megabytes),
    "assimp ms": Math.round(theirs.ms),
    "assimp MB": Math.round(theirs.megabytes),
    "times sooner": Number((theirs.ms / ours.ms).toFixed(1)),
  };
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
try {
  const args = process.argv.length > 2 ? process.argv.slice(2) : ["1000000"];
  const models = args.flatMap((arg) =>
    Number(arg) > 0 ? writeTorus(Number(arg), folder) : resolve(process.env.INIT_CWD ?? "", arg),
  );
  console.table(Object.fromEntries(models.map((model) => [basename(model), compare(model)])));
} finally {
  rmSync(folder, { recursive: true });
}
