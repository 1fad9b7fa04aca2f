import { expect, it } from "vitest";
import { readProjectFile, sourcesIn } from "../support/sources.js";

const lock = JSON.parse(readProjectFile("package-lock.json"));

it("locks packages by version and hash alone, so that any registry can serve them", () => {
  const packages = Object.entries(lock.packages).filter(([name]) => name !== "");
  expect(packages.length).toBeGreaterThan(0);
  expect(packages.filter(([, { resolved, integrity }]) => resolved || !integrity).map(([name]) => name)).toEqual([]);
});

it("locks the dependencies that package.json names", () => {
  const { dependencies, devDependencies } = JSON.parse(readProjectFile("package.json"));
  expect(lock.packages[""].dependencies).toEqual(dependencies);
  expect(lock.packages[""].devDependencies).toEqual(devDependencies);
});

it("has CI install every program that a test asks for", () => {
  const calls = sourcesIn("test").flatMap(({ text }) => [...text.matchAll(/\bitWith\(("[^)]*")\)/g)]);
  const programs = new Set(calls.flatMap(([, names]) => JSON.parse(`[${names}]`)));
  expect(programs).toContain("convert");
  expect([...programs].filter((program) => !readProjectFile(".ci/run").includes(`[${program}]=`))).toEqual([]);
});

it("bundles a dependency, which a global install from a git URL relies on (see scripts/prepare.js)", () => {
  expect(JSON.parse(readProjectFile("package.json")).bundleDependencies).not.toHaveLength(0);
});
