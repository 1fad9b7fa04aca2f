import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fileInput } from "../../src/hosts/inputs.js";
import { describeScene } from "../../src/scene/describe.js";
import { hasShared, sharedPath } from "../support/paths.js";

const entriesOf = (folder) =>
  JSON.parse(readFileSync(sharedPath(folder, "expected.json"), "utf8")).map((entry) => ({ ...entry, folder }));

it.skipIf(!hasShared)("gives every public model the counts and bounds that are expected of it", async () => {
  for (const { folder, file, triangles, points = 0, min = [], max = [] } of ["models", "quirks"].flatMap(entriesOf)) {
    const found = describeScene(await fileInput(sharedPath(folder, file)).open({ warn() {}, progress() {} }));
    expect.soft([found.triangles, found.points], file).toEqual([triangles, points]);
    const errors = [...min, ...max].map((value, at) => Math.abs(value - [...found.min, ...found.max][at]));
    expect.soft(Math.max(0, ...errors), file).toBeLessThan(1e-4 * Math.max(...found.size));
  }
});
