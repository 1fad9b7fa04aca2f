import { expect, it } from "vitest";
import { readInPieces } from "../../../src/formats/obj/pieces.js";
import { Statements } from "../../../src/formats/obj/statements.js";
import { Scanner } from "../../../src/formats/scanner.js";

/** Over 2 MB, with something awkward after each run of plain lines. */
function awkwardObj() {
  const lines = [];
  for (let part = 0; part < 160; part++) {
    const first = 300 * part + 1;
    lines.push(`g part${part % 7}`, `usemtl m${part % 3}`);
    for (let at = 0; at < 299; at++) lines.push(`v ${part}.5 ${at}.25 -${(at * part) % 11}.125`);
    lines.push("v 1 2 \\", "3", "f -1 -2 -3");
    // The first line of the next run is the end of this name.
    if (part % 5 === 0) lines.push("g joined \\");
    for (let at = 0; at < 500; at++) lines.push(`f ${first + (at % 290)} ${first + 291 + (at % 3)} ${first + 299}`);
    if (part % 20 === 1) lines.push(`f 1 2 ${first + 400}`);
    lines.push(`f ${first} ${first + 1} \\`, `${first + 2} ${first + 3}`);
  }
  return `${lines.join("\n")}\n`;
}

async function read(text, threads) {
  const bytes = Buffer.from(new SharedArrayBuffer(text.length)).fill(text);
  const statements = new Statements(new Scanner({ name: "a.obj", bytes }));
  await readInPieces(statements, () => {}, threads);
  const { vertices, triangles, fans } = statements.geometry;
  vertices.checkIndices();
  const { materialChanges, groups } = statements;
  const spread = [materialChanges, groups.changes].map((changes) => changes.spread("triangles", triangles));
  const arrays = [vertices.data.finish(3 * vertices.count), vertices.corners.finish(3 * triangles), fans.finish()];
  return { triangles, arrays: [...arrays, ...spread].map((array) => array.join()) };
}

it("reads the same on any number of threads as it does a line at a time", async () => {
  const text = awkwardObj();
  expect(text.length).toBeGreaterThan(2 ** 21);
  // No line that has a tab after its keyword is part of a run.
  const lineByLine = await read(text.replace(/^([vf]) /gm, "$1\t"), 0);
  expect(lineByLine.triangles).toBe(160 * 503 - 32 + 8);
  for (const threads of [0, 2]) expect(await read(text, threads)).toEqual(lineByLine);
});

it.for([0, 2])("names the line of a fault within a run, on %i threads", async (threads) => {
  const text = `${"v 1 2 3\n".repeat(200_000)}${"f 1 2 3\n".repeat(50)}f 1 2 200001\n${"f 1 2 3\n".repeat(50)}`;
  await expect(read(text, threads)).rejects.toThrow("a.obj:200051: face uses vertex 200001, but the file has 200000");
});
