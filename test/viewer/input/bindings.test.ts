import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { BINDINGS } from "../../../src/viewer/input/bindings.js";
import { PROJECT } from "../../support/paths.js";

it("binds no key twice", () => {
  const keys = Object.values(BINDINGS)
    .flat()
    .flatMap(({ onSubject = {}, onViewer = {} }) => [...Object.keys(onSubject), ...Object.keys(onViewer)]);
  expect(keys).toEqual([...new Set(keys)]);
});

it("is the table in the manual", () => {
  const rows = Object.entries(BINDINGS).flatMap(([group, bindings]) =>
    bindings.map(({ label, help }, row) => `| ${row === 0 ? `**${group}** ` : ""}| \`${label}\` | ${help} |\n`),
  );
  const manual = readFileSync(path.join(PROJECT, "docs/viewing.md"), "utf8").replaceAll("\r", "");
  expect(/\| \| Key \| Does \|\n.*\n((?:\|.*\n)+)/.exec(manual)?.[1]).toBe(rows.join(""));
});
