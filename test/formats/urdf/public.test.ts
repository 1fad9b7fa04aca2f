import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { fileInput } from "../../../src/hosts/inputs.js";
import { describeScene } from "../../../src/inspect/info/describe.js";
import { hasShared, sharedPath } from "../../support/paths.js";

describe.skipIf(!hasShared)("public robots and their meshes", () => {
  const entries = hasShared ? JSON.parse(readFileSync(sharedPath("formats", "expected.json"), "utf8")) : [];
  it.for(entries.filter(({ file }) => /\.(dae|urdf)$/.test(file)))("reads $file", async (entry) => {
    const { file, triangles, min, max, names = [], quiet } = entry;
    const warn = quiet ? expect.fail : () => {};
    const found = describeScene(await fileInput(sharedPath("formats", file)).open({ warn, progress() {} }));
    expect(found.parts.map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    if (!triangles) return;
    expect(found.triangles).toBe(triangles);
    expect([...found.min, ...found.max]).toEqual([...min, ...max].map((value) => expect.closeTo(value, 5)));
  });
});
