// npm run bench:research
// Opening arrays of points and grids of tetrahedra, each at two sizes and in a process of its own.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { npyOf } from "../formats/numpy/samples.js";
import { RASTTY } from "../support/paths.js";
import { Session } from "./session.js";

const bytesOf = (numbers) => Buffer.from(numbers.buffer);

function terrain(count) {
  const points = new Float32Array(3 * count);
  for (let at = 0; at < points.length; at += 3) {
    const [x, y] = [Math.random(), Math.random()];
    points.set([x, y, Math.sin(9 * x) * Math.cos(7 * y) * 0.1], at);
  }
  return npyOf("'<f4'", [count, 3], bytesOf(points));
}

/** With 64-bit indices in raw appended data, as ParaView saves it. */
function tetrahedra(side) {
  const [row, count] = [side + 1, 6 * side ** 3];
  const points = new Float32Array(3 * row ** 3).map((_, at) => Math.floor(at / 3 / row ** (at % 3)) % row);
  const corners = Array.from(
    "013701570237026704570467",
    (bits) => (bits & 1) + row * ((bits >> 1) & 1) + row * row * (bits >> 2),
  );
  const [nodes, ends] = [
    new Uint32Array(8 * count),
    new Uint32Array(2 * count).map((_, at) => (at % 2 ? 0 : 2 * at + 4)),
  ];
  for (let brick = 0, at = 0; brick < side ** 3; brick++) {
    const first = (brick % side) + row * ((Math.floor(brick / side) % side) + row * Math.floor(brick / side ** 2));
    for (const corner of corners) nodes[2 * at++] = first + corner;
  }
  const blocks = [];
  const array = (name, type, numbers) => {
    const offset = blocks.reduce((sum, { length }) => sum + length, 0);
    blocks.push(bytesOf(Uint32Array.of(numbers.byteLength)), bytesOf(numbers));
    return `<DataArray Name="${name}" type="${type}" format="appended" offset="${offset}"/>`;
  };
  const text = `<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece><Points>${array("Points", "Float32", points)}</Points>
<Cells>${array("connectivity", "Int64", nodes)}${array("offsets", "Int64", ends)}${array("types", "UInt8", new Uint8Array(count).fill(10))}</Cells>
<PointData>${array("heat", "Float32", points.slice(0, row ** 3))}</PointData></Piece></UnstructuredGrid><AppendedData encoding="raw">_`;
  return Buffer.concat([Buffer.from(text), ...blocks, Buffer.from("</AppendedData></VTKFile>")]);
}

/** The viewer's first picture, and then `info`, which reads it all. */
async function measure(model) {
  const session = new Session([RASTTY, model, "--spin", "30"]);
  await session.pictureOf(3000);
  const shown = performance.now() - session.startedAt;
  await session.quit();
  const { stderr } = spawnSync("time", ["-f", "%e %U %M", process.execPath, RASTTY, "info", model]);
  const [seconds, user, kilobytes] = String(stderr).trim().split(" ").map(Number);
  return {
    "shown s": Math.round(shown / 10) / 100,
    "info s": seconds,
    "CPU s": user,
    "peak MB": Math.round(kilobytes / 1024),
  };
}

const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));
const FILES = {
  "5M points.npy": () => terrain(5e6),
  "10M points.npy": () => terrain(1e7),
  "2.5M tetrahedra.vtu": () => tetrahedra(75),
  "5.1M tetrahedra.vtu": () => tetrahedra(95),
};
const table = {};
try {
  for (const [name, make] of Object.entries(FILES)) {
    writeFileSync(join(folder, name), make());
    table[name] = await measure(join(folder, name));
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.table(table);
