// npm run bench:load -- [MODEL | TRIANGLES]...
// Time and peak memory from the start of `rastty` to its first picture, beside `assimp info`, which only reads the file.
// A number stands for a torus of about that many triangles, as OBJ, binary STL and binary PLY, and one of a quarter as many as
// 3MF; the default is a million.
// It needs GNU time and assimp (Debian's `time` and `assimp-utils`).
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { zipSync } from "fflate";
import { RASTTY } from "../support/paths.js";

const ROUNDS = 5;

function torusOf(triangles) {
  const sides = Math.round(Math.sqrt(triangles / 8));
  const rings = Math.round(triangles / 2 / sides);
  const indexAt = (ring, side) => (ring % rings) * sides + (side % sides);
  const vertex = (index) => {
    const [around, across] = [Math.floor(index / sides) / rings, (index % sides) / sides].map(
      (turns) => 2 * Math.PI * turns,
    );
    const reach = 3 + Math.cos(across);
    return [reach * Math.cos(around), reach * Math.sin(around), Math.sin(across)];
  };
  const eachSide = (make) => Array.from({ length: sides }, (_, side) => make(side));
  const pointsOf = (ring) => eachSide((side) => vertex(indexAt(ring, side)));
  const facesOf = (ring) =>
    eachSide((side) => [
      [indexAt(ring, side), indexAt(ring + 1, side), indexAt(ring + 1, side + 1)],
      [indexAt(ring, side), indexAt(ring + 1, side + 1), indexAt(ring, side + 1)],
    ]).flat();
  return { rings, sides, vertex, pointsOf, facesOf };
}

/** Laid out as slicers write it: an indented line for each element, and nine digits to a number. */
function write3mf(triangles, folder) {
  const { rings, pointsOf, facesOf } = torusOf(triangles);
  const eachRing = (listOf, line) =>
    Array.from({ length: rings }, (_, ring) => Buffer.from(listOf(ring).map(line).join("")));
  const digits = (value) => Number(value.toPrecision(9));
  const model = Buffer.concat([
    Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
 <resources>\n  <object id="1" type="model">\n   <mesh>\n    <vertices>\n`),
    ...eachRing(pointsOf, ([x, y, z]) => `     <vertex x="${digits(x)}" y="${digits(y)}" z="${digits(z)}"/>\n`),
    Buffer.from("    </vertices>\n    <triangles>\n"),
    ...eachRing(facesOf, ([a, b, c]) => `     <triangle v1="${a}" v2="${b}" v3="${c}"/>\n`),
    Buffer.from(
      '    </triangles>\n   </mesh>\n  </object>\n </resources>\n <build><item objectid="1"/></build>\n</model>\n',
    ),
  ]);
  const relationships = `<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="rel0" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>`;
  const path = join(folder, `torus-${triangles}.3mf`);
  writeFileSync(path, zipSync({ "_rels/.rels": Buffer.from(relationships), "3D/3dmodel.model": model }));
  return path;
}

/** Writes a ring of the torus at a time, so that any size fits in memory. */
function writeTorus(triangles, folder) {
  const { rings, sides, vertex, pointsOf, facesOf } = torusOf(triangles);
  const [obj, stl, ply] = ["obj", "stl", "ply"].map((extension) => join(folder, `torus-${triangles}.${extension}`));
  const bytesOf = (type, values) => Buffer.from(type.from(values).buffer);

  const header = [
    "ply\nformat binary_little_endian 1.0",
    `element vertex ${rings * sides}\nproperty float x\nproperty float y\nproperty float z`,
    `element face ${2 * rings * sides}\nproperty list uchar int vertex_indices\nend_header\n`,
  ];
  appendFileSync(ply, header.join("\n"));
  appendFileSync(stl, Buffer.concat([Buffer.alloc(80), bytesOf(Uint32Array, [2 * rings * sides])]));
  for (let ring = 0; ring < rings; ring++) {
    const points = pointsOf(ring);
    appendFileSync(obj, points.map((point) => `v ${point.map((value) => value.toFixed(6)).join(" ")}\n`).join(""));
    appendFileSync(ply, bytesOf(Float32Array, points.flat()));
  }
  for (let ring = 0; ring < rings; ring++) {
    const faces = facesOf(ring);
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
    // Node would read these at every start, whatever it runs.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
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
    Number(arg) > 0
      ? [...writeTorus(Number(arg), folder), write3mf(Math.round(Number(arg) / 4), folder)]
      : resolve(process.env.INIT_CWD ?? "", arg),
  );
  console.table(Object.fromEntries(models.map((model) => [basename(model), compare(model)])));
} finally {
  rmSync(folder, { recursive: true });
}
