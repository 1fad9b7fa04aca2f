// npm run bench:read -- [OTHER_CHECKOUT]
// CPU time and peak memory to read each text format, and to refuse a PLY file that is over the limit. Nothing is drawn.
// Name another built checkout to measure it in the same run.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT } from "../support/paths.js";

const ROUNDS = 5;
/** Vertices along each side of a wavy sheet of half a million triangles. */
const SIDE = 501;
const TOO_MANY_POINTS = 50_000_001;

function writeModels(folder) {
  const points = Array.from({ length: SIDE * SIDE }, (_, at) =>
    [(at % SIDE) / 7, Math.floor(at / SIDE) / 7, Math.sin(at)].map((value) => value.toFixed(6)).join(" "),
  );
  const faces = points.flatMap((_, at) =>
    at % SIDE === SIDE - 1 || at >= SIDE * (SIDE - 1)
      ? []
      : [
          [at, at + 1, at + SIDE + 1],
          [at, at + SIDE + 1, at + SIDE],
        ],
  );
  const rows = (list, write) => `${list.map(write).join("\n")}\n`;
  const objFaces = (corner) => rows(faces, (face) => `f ${face.map((vertex) => corner(vertex + 1)).join(" ")}`);
  const bare = rows(points, (point) => `v ${point}`) + objFaces(String);
  const plyHeader = (encoding, count, more = "") =>
    `ply\nformat ${encoding} 1.0\nelement vertex ${count}\nproperty float x\nproperty float y\nproperty float z\n${more}end_header\n`;
  const facet = (face) =>
    `facet normal 0.000000 0.000000 1.000000\nouter loop\n${rows(face, (vertex) => `vertex ${points[vertex]}`)}endloop\nendfacet`;
  const models = {
    "bare.obj": bare,
    "utf16.obj": Buffer.from(`\ufeff${bare}`, "utf16le"),
    "full.obj": `o sheet\n${rows(points, (point) => `v ${point}\nvt 0.250000 0.750000\nvn ${point}`)}${objFaces((at) => `${at}/${at}/${at}`)}`,
    "text.stl": `solid sheet\n${rows(faces, facet)}endsolid sheet\n`,
    "text.ply":
      plyHeader("ascii", points.length, `element face ${faces.length}\nproperty list uchar int vertex_indices\n`) +
      rows(points, String) +
      rows(faces, (face) => `3 ${face.join(" ")}`),
    "too-many.ply": plyHeader("binary_little_endian", TOO_MANY_POINTS),
  };
  for (const [name, content] of Object.entries(models)) writeFileSync(join(folder, name), content);
  truncateSync(join(folder, "too-many.ply"), models["too-many.ply"].length + 12 * TOO_MANY_POINTS);
  return Object.keys(models);
}

function measure(checkout, model) {
  const script = `
    const { loadScene } = await import(${JSON.stringify(pathToFileURL(join(checkout, "dist/index.js")))});
    const before = process.cpuUsage();
    const refused = await loadScene(${JSON.stringify(model)}).then(() => false, () => true);
    const { user, system } = process.cpuUsage(before);
    console.log(JSON.stringify({ ms: (user + system) / 1000, megabytes: process.resourceUsage().maxRSS / 1024, refused }));`;
  // A process that is started directly inherits this one's peak memory.
  const args = ["-c", '"$@"; exit', "sh", process.execPath, "--input-type=module", "-e", script];
  return JSON.parse(execFileSync("sh", args).toString());
}

const checkouts = [PROJECT, ...process.argv.slice(2, 3).map((path) => resolve(process.env.INIT_CWD ?? "", path))];
const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
try {
  const results = writeModels(folder).map((name) => {
    const rounds = Array.from({ length: ROUNDS }, () =>
      checkouts.map((checkout) => measure(checkout, join(folder, name))),
    );
    const columns = checkouts.map((_, which) => {
      const { ms, megabytes, refused } = rounds.map((round) => round[which]).sort((a, b) => a.ms - b.ms)[ROUNDS >> 1];
      return [
        which ? "other" : "this",
        `${refused ? "refused in " : ""}${Math.round(ms)} ms, ${Math.round(megabytes)} MB`,
      ];
    });
    return [name, Object.fromEntries(columns)];
  });
  console.table(Object.fromEntries(results));
} finally {
  rmSync(folder, { recursive: true });
}
