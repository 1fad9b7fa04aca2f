import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { PYRAMID_OBJ } from "../support/models.js";
import { PROJECT } from "../support/paths.js";
import { PtySession } from "../support/pty.js";
import { run } from "../support/run.js";
import { readProjectFile } from "../support/sources.js";

const manifest = JSON.parse(readProjectFile("package.json"));
const home = mkdtempSync(path.join(tmpdir(), "rastty-package-"));
const installed = path.join(home, "node_modules/rastty");
const node = (args) => run(process.execPath, args, { cwd: home });

// Installs the tarball with no network: beside it go links to its dependencies, and to no dev dependency.
beforeAll(async () => {
  // From a copy without `prepare`, which would rebuild dist/ under the other tests' feet.
  const copy = path.join(home, "copy");
  for (const name of manifest.files) cpSync(path.join(PROJECT, name), path.join(copy, name), { recursive: true });
  writeFileSync(path.join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const packed = await run("npm", ["pack", "--silent"], { cwd: copy });
  mkdirSync(installed, { recursive: true });
  const unpacked = await run("tar", ["xzf", packed.stdout.trim(), "--strip-components=1", "-C", installed], {
    cwd: copy,
  });
  expect(unpacked).toMatchObject({ status: 0 });
  for (const name of Object.keys(manifest.dependencies)) {
    const link = path.join(home, "node_modules", name);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(path.join(PROJECT, "node_modules", name), link);
  }
  writeFileSync(path.join(home, "model.obj"), PYRAMID_OBJ);
  writeFileSync(path.join(home, "scan.xyz"), "0 0 0\n1 0 2\n0 1 1\n");
});

afterAll(() => rmSync(home, { recursive: true, force: true }));

it("runs as a command, with the files that its demos and threads need", async () => {
  const command = path.join(installed, manifest.bin.rastty);
  expect(await run(command, ["--version"])).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  for (const input of ["model.obj", "mirror", "textures"]) {
    const result = await run(command, ["render", input, "-o", "-", "--color", "none", "--threads", "2"], { cwd: home });
    expect(result).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(/\S/) });
  }
});

const sizeOnDisk = (file) => {
  const stats = lstatSync(file);
  const inside = stats.isDirectory() ? readdirSync(file).filter((name) => name !== "node_modules") : [];
  return inside.reduce((sum, name) => sum + sizeOnDisk(path.join(file, name)), 4096 * Math.ceil(stats.size / 4096));
};

it("takes under 60 MB with all that it installs", () => {
  const { packages } = JSON.parse(readProjectFile("package-lock.json"));
  const needed = Object.keys(packages).filter((name) => name !== "" && !packages[name].dev);
  // An optional package may be for another system.
  const folders = needed.map((name) => path.join(PROJECT, name)).filter(existsSync);
  expect(folders.length).toBeGreaterThanOrEqual(Object.keys(manifest.dependencies).length);
  expect([installed, ...folders].reduce((sum, folder) => sum + sizeOnDisk(folder), 0)).toBeLessThan(60e6);
});

it("carries the code and the licence of the packages that are built in", async () => {
  const script = `
    const { decodeImage } = await import("rastty");
    const { data } = await decodeImage(Uint8Array.of(0, 0, 2, ...Array(9).fill(0), 1, 0, 1, 0, 24, 0, 3, 2, 1));
    console.log(data.join());`;
  expect(await node(["--input-type=module", "-e", script])).toMatchObject({ stdout: "1,2,3,255\n" });
  const licenses = readFileSync(path.join(installed, "dist/LICENSES.txt"), "utf8");
  for (const name of ["@lunapaint/tga-codec", "zod"])
    expect(licenses).toMatch(new RegExp(`== ${name} [^=]*====[^=]*Permission is hereby granted`));
});

it("holds every file that package.json exports", () => {
  const targets = Object.values(manifest.exports).flatMap((to) => (typeof to === "string" ? [to] : Object.values(to)));
  for (const target of targets) expect(readFileSync(path.join(installed, target), "utf8")).not.toBe("");
});

it("is imported with no side effect, and without blessed or ssh2", async () => {
  const script = `
    const state = () => JSON.stringify([Object.keys(globalThis), process.eventNames()]);
    const before = state();
    await import("rastty");
    const loaded = Object.keys(require.cache).filter((file) => /node_modules.(blessed|ssh2)/.test(file));
    console.log(JSON.stringify({ loaded, isUntouched: state() === before }));`;
  const { stdout, stderr } = await node(["-e", `(async () => { ${script} })()`]);
  expect([stdout, stderr]).toEqual(['{"loaded":[],"isUntouched":true}\n', ""]);
});

const pagesIn = (folder) =>
  readdirSync(path.join(PROJECT, folder)).flatMap((name) => (name.endsWith(".md") ? path.join(folder, name) : []));

const examples = [...pagesIn("."), ...pagesIn("docs")].flatMap((page) => {
  const blocks = [...readProjectFile(page).matchAll(/^```js\n([\s\S]*?)^```/gm)];
  return blocks.map(([, code], index) => ({ page, number: index + 1, code }));
});

it.for(examples)("runs example $number of $page", async ({ code }) => {
  writeFileSync(path.join(home, "example.mjs"), code);
  const session = new PtySession(process.execPath, ["example.mjs"], { cwd: home });
  if (/setInterval|while \(true\)|await view\(|from "blessed"/.test(code)) {
    const pictures = new Set();
    const moving = session.waitFor(() => /[▀▄]/.test(session.text) && pictures.add(session.text).size > 2);
    expect(await Promise.race([moving, session.exited]), session.text).toBeUndefined();
  } else {
    expect((await session.exited).exitCode, session.text).toBe(0);
  }
});

it("type-checks every example under strict tsc, with only what the package installs", async () => {
  const files = examples.map(({ code }, at) => {
    writeFileSync(path.join(home, `example-${at}.mts`), code);
    return `example-${at}.mts`;
  });
  symlinkSync(path.join(PROJECT, "node_modules/@types/node"), path.join(home, "node_modules/@types/node"));
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: ["node"] };
  writeFileSync(path.join(home, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  expect(await run(path.join(PROJECT, "node_modules/.bin/tsc"), [], { cwd: home })).toMatchObject({
    status: 0,
    stdout: "",
  });
});

it("ships the manual", () => {
  expect(readFileSync(path.join(installed, "docs/library.md"), "utf8")).toBe(readProjectFile("docs/library.md"));
});
