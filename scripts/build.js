// Builds dist/. Name steps to run only those: node scripts/build.js kernel code
import { execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** A source whose name ends in -worker.ts is the start of a thread or of a process. */
const workers = readdirSync("src", { recursive: true }).filter((path) => path.endsWith("-worker.ts"));

/** Each becomes dist/NAME.js. */
const ENTRY_POINTS = {
  index: "src/index.ts",
  widget: "src/widget.ts",
  cli: "src/cli/main.ts",
  ...Object.fromEntries(workers.map((path) => [basename(path, ".ts"), join("src", path)])),
};

// What start-up needs is built into dist/. The package carries those dependencies whole as well, with their licences.
// A dev dependency that the source imports is built in too, and only its licence goes with it: that is for packages
// that are many times the size of the code that we use.
const { dependencies, peerDependencies, bundleDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const EXTERNAL = Object.keys({ ...dependencies, ...peerDependencies }).filter(
  (name) => !bundleDependencies.includes(name),
);

/** The licence of each package that some of these files are from. */
function licensesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const license = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!license) throw new Error(`${name} is built into dist/, but has no licence file`);
    return `==== ${name} ${version} ====\n\n${readFileSync(join(folder, license), "utf8").trim()}\n`;
  });
  return `The files in this folder hold code from these packages.\n\n${notices.sort().join("\n")}`;
}

const steps = {
  async kernel() {
    const { buildKernel } = await import("./build-kernel.js");
    await buildKernel("src/kernel/assembly/index.ts", "dist/kernel.wasm");
  },
  async shaders() {
    const { buildShaders } = await import("./build-shaders.js");
    await buildShaders();
  },
  // Bundled because Node takes longer to load many small modules than the first frame takes to draw.
  async code() {
    const { build } = await import("esbuild");
    rmSync("dist/chunks", { recursive: true, force: true });
    const { metafile } = await build({
      entryPoints: ENTRY_POINTS,
      outdir: "dist",
      chunkNames: "chunks/[name]-[hash]",
      bundle: true,
      splitting: true,
      external: EXTERNAL,
      alias: { "string-width": "./scripts/ascii-width.js" },
      platform: "node",
      format: "esm",
      target: "node20",
      metafile: true,
    });
    writeFileSync("dist/LICENSES.txt", licensesOf(Object.keys(metafile.inputs)));
  },
  types() {
    execSync("npx tsc --noCheck", { stdio: "inherit" });
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(steps)) await steps[name]();
