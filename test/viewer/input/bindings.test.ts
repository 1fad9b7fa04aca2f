import { expect, it } from "vitest";
import { BINDINGS } from "../../../src/viewer/input/bindings.js";
import { readProjectFile } from "../../support/sources.js";

it("binds no key twice", () => {
  const keys = Object.values(BINDINGS)
    .flat()
    .flatMap(({ onView = {}, onViewer = {} }) => [...Object.keys(onView), ...Object.keys(onViewer)]);
  expect(keys).toEqual([...new Set(keys)]);
});

it("is the table in the manual", () => {
  const rows = Object.entries(BINDINGS).flatMap(([group, bindings]) =>
    bindings.map(({ label, help }, row) => `| ${row === 0 ? `**${group}** ` : ""}| \`${label}\` | ${help} |\n`),
  );
  const manual = readProjectFile("docs/viewing.md").replaceAll("\r", "");
  expect(/\| \| Key \| Does \|\n.*\n((?:\|.*\n)+)/.exec(manual)?.[1]).toBe(rows.join(""));
});
