// Builds dist/. Name steps to run only those: node scripts/build.js kernel code
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { asScript } from "./chunk-script.js";

/** A source whose name ends in -worker.ts is the start of a thread or of a process. */
const workers = readdirSync("src", { recursive: true }).filter((path) => path.endsWith("-worker.ts"));

/** Each becomes dist/NAME.js. */
const ENTRY_POINTS = {
  index: "src/index.ts",
  widget: "src/widget.ts",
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

const inThree = (path) => new URL(import.meta.resolve(`three/examples/jsm/${path}`));

/** Binomial's KTX2 transcoder comes from three, which has no licence file for it. Returns its notice. */
function copyTranscoder() {
  copyFileSync(inThree("libs/basis/basis_transcoder.js"), "dist/basis_transcoder.cjs");
  copyFileSync(inThree("libs/basis/basis_transcoder.wasm"), "dist/basis_transcoder.wasm");
  return `==== Basis Universal, copyright Binomial LLC ====\n${readFileSync("scripts/apache-license.txt", "utf8")}`;
}

/** three's reader of OpenEXR has the notices of the programs that it derives from in its comments. */
function exrNotices() {
  const source = readFileSync(inThree("loaders/EXRLoader.js"), "utf8");
  const comments = source.slice(0, source.indexOf("/**\n")).match(/^\/\/.*/gm);
  return `==== TinyEXR and OpenEXR ====\n\n${comments.map((line) => line.replace(/^[/ *]+/, "")).join("\n")}\n`;
}

/** Small packages that ordinary models need. To import one would start Node's loader of modules, which takes 10 ms. */
const ON_THE_WAY_TO_A_PICTURE = ["earcut", "saxen"];

/** What the viewer needs before its first frame. */
const START_UP = ["src/cli/launch.ts", "src/hosts/local.ts"];
/** What finds and opens files, which the cube does without. It is kept in one chunk in the same way. */
const FILES = "src/hosts/inputs.ts";

/**
 * esbuild makes a chunk for each set of lazily loaded parts that share some code, which cuts start-up into eighty, and
 * Node takes a third of a millisecond to load each. If every such part imports all of start-up, that stays in one.
 */
const startUpInOneChunk = {
  name: "start-up in one chunk",
  setup(build) {
    build.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path, resolveDir }) => {
      const source = relative(".", join(resolveDir, path)).replace(/js$/, "ts");
      return kind === "dynamic-import" && source.startsWith("src") ? { path: source, namespace: "lazy" } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
      const quoted = (source) => JSON.stringify(resolve(source));
      const imported = START_UP.includes(path) ? START_UP : [...START_UP, FILES];
      const lines = [...imported.map((source) => `import ${quoted(source)};`), `export * from ${quoted(path)};`];
      return { contents: lines.join("\n"), resolveDir: "." };
    });
  },
};

/** An alias would also catch the paths within the package. */
const threeParts = {
  name: "parts of three",
  setup: (build) => build.onResolve({ filter: /^three$/ }, () => ({ path: resolve("scripts/three-parts.js") })),
};

async function bundle(options) {
  const { build } = await import("esbuild");
  return build({
    bundle: true,
    splitting: true,
    plugins: [threeParts],
    external: EXTERNAL,
    alias: { "string-width": "./scripts/ascii-width.js" },
    platform: "node",
    format: "esm",
    target: "node20",
    metafile: true,
    ...options,
  });
}

/** The command is a folder of scripts, and dist/cli.cjs to run them. */
async function bundleCommand() {
  const { transform } = await import("esbuild");
  await bundle({ entryPoints: ["src/cli/start.ts"], outfile: "dist/cli.cjs", format: "cjs", splitting: false });
  const built = await bundle({
    entryPoints: ["src/cli/main.ts"],
    outdir: "dist/command",
    minifySyntax: true,
    plugins: [startUpInOneChunk, threeParts],
    external: EXTERNAL.filter((name) => !ON_THE_WAY_TO_A_PICTURE.includes(name)),
    write: false,
  });
  mkdirSync("dist/command");
  for (const { path, text } of built.outputFiles) {
    const { imports } = built.metafile.outputs[`dist/command/${basename(path)}`];
    const lazy = imports.map((each) => each.path.replace("dist/command", "."));
    // Small ones keep their names, so that a stack trace can be read.
    const shortening = { minifyWhitespace: true, minifyIdentifiers: text.length > 100_000, lineLimit: 200 };
    writeFileSync(path, (await transform(asScript(text, lazy), shortening)).code);
  }
  return built;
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
    for (const folder of ["dist/chunks", "dist/command"]) rmSync(folder, { recursive: true, force: true });
    const library = bundle({ entryPoints: ENTRY_POINTS, outdir: "dist", chunkNames: "chunks/[name]-[hash]" });
    const inputs = (await Promise.all([bundleCommand(), library])).flatMap(({ metafile }) =>
      Object.keys(metafile.inputs),
    );
    writeFileSync("dist/LICENSES.txt", [licensesOf(inputs), copyTranscoder(), exrNotices()].join("\n"));
  },
  // The web page is one file, with its script inside.
  async page() {
    const { build } = await import("esbuild");
    const entryPoints = ["src/hosts/web/page/main.ts"];
    const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, target: "es2020", write: false });
    const html = readFileSync("src/hosts/web/page/index.html", "utf8");
    writeFileSync(
      "dist/page.html",
      html.replace("<script>", () => `<script>${outputFiles[0].text}`),
    );
  },
  types() {
    execSync("npx tsc --noCheck", { stdio: "inherit" });
  },
};

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(steps)) await steps[name]();
