import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { inputAt, listInputs } from "../../src/hosts/inputs.js";
import { namedFiles } from "../../src/hosts/listed-input.js";
import { read } from "../formats/reading.js";
import { scratchFolder } from "../support/scratch.js";

const TRIANGLE = `<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
  <vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>`;

/** Each plate has one line, as long as its number. */
function sliced(plates, hasModel = false) {
  const files = {
    "3D/3dmodel.model": `<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
      <resources>${hasModel ? TRIANGLE : ""}</resources><build>${hasModel ? '<item objectid="1"/>' : ""}</build></model>`,
  };
  for (const plate of plates) {
    files[`Metadata/plate_${plate}.gcode`] = `G1 X${plate} E1\n`;
    files[`Metadata/plate_${plate}.gcode.md5`] = "0";
  }
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));
}

const widthOf = async (input) =>
  (await input.open({ warn: expect.unreachable, progress() {} })).objects[0].worldBounds.max[0];

it.for(["a.gcode.3mf", "a.3mf"])("makes an input of each plate in %s, named or in a folder", async (name) => {
  const folder = scratchFolder({ [name]: sliced([10, 2, 3]) });
  for (const arg of [folder, join(folder, name)]) {
    const inputs = await listInputs([arg]);
    expect(inputs.map((input) => input.name)).toEqual([2, 3, 10].map((plate) => `${name}/plate_${plate}.gcode`));
    expect(await Promise.all(inputs.map(widthOf))).toEqual([2, 3, 10]);
    expect(await widthOf(await inputAt(inputs[1].location))).toBe(3);
    expect(await namedFiles(inputs[1])).toEqual([join(folder, name)]);
  }
  expect(await Promise.all((await listInputs([join(folder, name, "plate_3.gcode")])).map(widthOf))).toEqual([3]);
});

it("opens a lone plate under the file's own name", async () => {
  const inputs = await listInputs([scratchFolder({ "a.3mf": sliced([4]) })]);
  expect([inputs.map(({ name }) => name), await widthOf(inputs[0])]).toEqual([["a.3mf"], 4]);
});

it("shows the model of a project that has both, unless it is named as G-code", async () => {
  const inputs = await listInputs([scratchFolder({ "a.3mf": sliced([4, 5], true), "b.gcode.3mf": sliced([6], true) })]);
  expect(await Promise.all(inputs.map(widthOf))).toEqual([1, 6]);
});

it("says that there are more plates where only one can show", async () => {
  const { facts, warnings } = await read({ stdin: sliced([2, 3]) });
  expect([facts.max[0], warnings]).toEqual([2, ["stdin: only the first of its 2 plates is shown"]]);
});
