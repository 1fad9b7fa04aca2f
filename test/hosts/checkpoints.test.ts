import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { countPrimitives } from "../../src/scene/count.js";
import { boxPly } from "../formats/samples.js";
import { trainedPly } from "../formats/splat/writers.js";
import { rasttyInPty } from "../support/pty.js";
import { scratchFolder } from "../support/scratch.js";
import { randomSplats } from "../support/splats.js";

const saved = (count) => trainedPly(randomSplats(count));
const at = (step) => `point_cloud/iteration_${step}/point_cloud.ply`;
const watch = (folder) => listInputs([folder], { watched: new Set() });
const namesOf = (inputs) => inputs.map(({ name }) => name);

async function open(input) {
  const warnings = [];
  const scene = await input.open({ warn: (text) => warnings.push(text), progress() {} });
  return [countPrimitives(scene).points, warnings];
}

it.for([at, (step) => `ply/point_cloud_${step}.ply`, (step) => `export_${String(step).padStart(5, "0")}.ply`])(
  "takes a run's checkpoints for one model, ahead of any others: %#",
  async (nameOf) => {
    const folder = scratchFolder({ "a.ply": boxPly("ascii"), [nameOf(30_000)]: saved(3), [nameOf(7000)]: saved(2) });
    const inputs = await watch(folder);
    expect(namesOf(inputs)).toEqual([nameOf(30_000), "a.ply"]);
    expect(await open(inputs[0])).toEqual([3, []]);
    expect(await listInputs([folder])).toHaveLength(3);
  },
);

it("leaves numbered meshes apart", async () => {
  const folder = scratchFolder({ "export_100.ply": boxPly("ascii"), "export_200.ply": boxPly("ascii") });
  expect(await watch(folder)).toHaveLength(2);
});

it("passes over one that is half written, and says so", async () => {
  const [input] = await watch(scratchFolder({ [at(7000)]: saved(2), [at(30_000)]: saved(3).subarray(0, -9) }));
  expect(await open(input)).toEqual([
    2,
    [expect.stringMatching(/iteration_30000.*cut short.*showing .*iteration_7000/)],
  ]);
});

it("follows a run that was started again in the same folder", async () => {
  const folder = scratchFolder({ [at(7000)]: saved(2), [at(30_000)]: saved(3) });
  utimesSync(join(folder, at(30_000)), 1e9, 1e9);
  expect(await open((await watch(folder))[0])).toEqual([2, []]);
});

it("waits for the first checkpoint, and moves to the next under the same view", async () => {
  const cwd = scratchFolder({ cfg_args: "", "input.ply": boxPly("ascii") });
  const session = rasttyInPty([".", "--watch", "--spin", "0"], { cwd, columns: 120 });
  const save = (step, count) => {
    mkdirSync(join(cwd, at(step), ".."), { recursive: true });
    writeFileSync(join(cwd, at(step)), saved(count));
  };
  await session.waitFor("Waiting for");
  save(7000, 20);
  await session.waitFor(/iteration_7000.* splats · 20 points/);
  session.type("m");
  await session.waitFor("phong · 20 points");
  save(30_000, 30);
  await session.waitFor(/iteration_30000.* phong · 30 points/);
});
