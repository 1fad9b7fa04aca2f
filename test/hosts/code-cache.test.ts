import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { CodeCache, cacheHome } from "../../src/hosts/scripts/code-cache.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

let scripts = 0;
const sourceOf = (value) => Buffer.from(`(() => ${value})(); //${"-".repeat(2000)}`);

/** As a new process would. V8 remembers a script by its path, so that differs each time. */
function compile(home, value) {
  const script = new CodeCache(home).compile(path.resolve(`/${scripts++}/chunk.js`), sourceOf(value));
  return { value: script.runInThisContext(), wasCached: script.cachedDataRejected === false };
}

function filledCache() {
  const home = scratchFolder();
  expect(compile(home, 1)).toEqual({ value: 1, wasCached: false });
  const folder = path.join(home, "rastty");
  return { home, folder, file: path.join(folder, readdirSync(folder)[0]) };
}

it("uses what it compiled before, from files that only the user can touch", () => {
  const { home, folder, file } = filledCache();
  expect(compile(home, 1)).toEqual({ value: 1, wasCached: true });
  expect([folder, file].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
});

it("never runs the code of another source of the same name and length", () => {
  const { home } = filledCache();
  expect(compile(home, 2)).toEqual({ value: 2, wasCached: false });
  expect(compile(home, 2)).toEqual({ value: 2, wasCached: true });
});

it.for([
  ["empty", (bytes) => bytes.subarray(0, 0)],
  ["cut short", (bytes) => bytes.subarray(0, -100)],
  ["changed in one byte", (bytes) => bytes.with(100, bytes[100] ^ 1)],
  ["another V8's", (bytes) => bytes.fill(0, 0, bytes.length - sourceOf(1).length)],
])("replaces a file that is %s", ([, damage]) => {
  const { home, file } = filledCache();
  writeFileSync(file, damage(readFileSync(file)));
  expect(compile(home, 1)).toEqual({ value: 1, wasCached: false });
  expect(compile(home, 1)).toEqual({ value: 1, wasCached: true });
});

it.for(["file", "folder"])("trusts no %s that others can write to", (which) => {
  const cache = filledCache();
  chmodSync(cache[which], 0o777);
  expect(compile(cache.home, 1)).toEqual({ value: 1, wasCached: false });
});

it.skipIf(process.geteuid?.() !== 0)("neither trusts nor adds to another user's folder", () => {
  const { home, folder } = filledCache();
  chownSync(folder, 12345, 12345);
  expect(compile(home, 1)).toEqual({ value: 1, wasCached: false });
  expect(compile(path.join(folder, "cache"), 1).value).toBe(1);
  expect(existsSync(path.join(folder, "cache"))).toBe(false);
});

it("clears out old files once there are many", () => {
  const { home, folder } = filledCache();
  for (let file = 0; file < 600; file++) writeFileSync(path.join(folder, `old-${file}`), "");
  compile(home, 2);
  expect(readdirSync(folder).length).toBeLessThan(300);
  expect(compile(home, 2).wasCached).toBe(true);
});

it("looks for the folder where the system keeps caches, and never by a relative path", () => {
  const homeOf = (env, more) => cacheHome({ env, execArgv: [], platform: "linux", ...more });
  expect(homeOf({ HOME: "/h", XDG_CACHE_HOME: "/c" })).toBe("/c");
  expect(homeOf({ HOME: "/h", XDG_CACHE_HOME: "c" })).toBe("/h/.cache");
  expect(homeOf({})).toBeUndefined();
  expect(homeOf({ HOME: "/h" }, { execArgv: ["--jitless"] })).toBeUndefined();
});

it("draws the same with an empty cache, a full one, and one that cannot be made", async () => {
  const home = scratchFolder({ file: "" });
  const draw = (cache) => rastty(["cube"], { env: { XDG_CACHE_HOME: cache } });
  const first = await draw(home);
  expect(first).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(/\S/) });
  expect(readdirSync(path.join(home, "rastty")).length).toBeGreaterThan(3);
  expect(await draw(home)).toEqual(first);
  expect(await draw(path.join(home, "file"))).toEqual(first);
});
