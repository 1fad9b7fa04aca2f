// Builds dist/. Name steps to run only those: node scripts/build.js kernel code
import { execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";

/** Each becomes dist/NAME.js. Code finds a worker by resolving "#dist/NAME.js". */
const ENTRY_POINTS = {
  index: "src/index.ts",
  "ssh-transport": "src/hosts/ssh/transport/worker.ts",
  "render-worker": "src/render/worker.ts",
  "detail-worker": "src/render/detail/worker.ts",
  "examine-worker": "src/hosts/examine-worker.ts",
  widget: "src/widget.ts",
  cli: "src/cli/main.ts",
};

// What start-up needs is built into dist/. The package carries those dependencies whole as well, with their licences.
const { dependencies, bundleDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const EXTERNAL = Object.keys(dependencies).filter((name) => !bundleDependencies.includes(name));

const steps = {
  async kernel() {
    const { buildKernel } = await import("./build-kernel.js");
    await buildKernel("src/kernel/assembly/index.ts", "dist/kernel.wasm");
  },
  // Bundled because Node takes longer to load many small modules than the first frame takes to draw.
  async code() {
    const { build } = await import("esbuild");
    rmSync("dist/chunks", { recursive: true, force: true });
    await build({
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
    });
  },
  types() {
    execSync("npx tsc --noCheck", { stdio: "inherit" });
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(steps)) await steps[name]();
