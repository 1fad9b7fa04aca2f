import { expect, it } from "vitest";
import { sceneJsonSchema } from "../../../src/formats/scene-file/schema.js";
import { readFromMemory } from "../../support/memory-files.js";
import { readProjectFile } from "../../support/sources.js";

const manual = readProjectFile("docs/scenes.md");

it("opens every example in the manual", async () => {
  const examples = [...manual.matchAll(/```json\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) expect((await readFromMemory({ "room.json": text })).warnings).toEqual([]);
});

it("describes every key in the manual", () => {
  const keys = new Set();
  JSON.stringify(sceneJsonSchema(), (key, value) => {
    if (key === "properties") for (const name of Object.keys(value)) keys.add(name);
    return value;
  });
  expect(keys).toContain("reflect");
  expect([...keys].filter((key) => !manual.includes(`\`${key}\``))).toEqual(["$schema"]);
});
