import path from "node:path";
import { expect, it } from "vitest";
import { readProjectFile, sourcesIn } from "../support/sources.js";

const SCENE_AND_BELOW = ["scene", "mesh", "list", "math", "image"];

/** The folders of src/ that each may import, as docs/architecture.md lays them out. All may import `arguments` and `memo`. */
const MAY_IMPORT = {
  arguments: [],
  memo: [],
  math: [],
  list: [],
  image: ["threads"],
  mesh: ["kernel", "list", "math", "image"],
  scene: ["mesh", "list", "math", "image"],
  inspect: ["threads", ...SCENE_AND_BELOW],
  formats: ["kernel", "threads", "scene", "mesh", "list", "image", "math"],
  kernel: [],
  threads: [],
  gpu: ["kernel"],
  render: ["inspect", "gpu", "kernel", "threads", ...SCENE_AND_BELOW],
  terminal: ["image"],
  viewer: ["inspect", "render", "threads", "mesh", "terminal", "scene", "math", "image"],
  tour: ["viewer", "render", "formats", ...SCENE_AND_BELOW],
  hosts: ["inspect", "tour", "threads", "viewer", "terminal", "render", "kernel", "formats", ...SCENE_AND_BELOW],
  cli: ["inspect", "hosts", "threads", "viewer", "terminal", "render", "formats", "scene", "math", "image"],
};

const sources = sourcesIn("src").map(({ name, text }) => {
  const code = text.replace(/\/\*[\s\S]*?\*\/|^\s*\/\/.*/gm, "");
  const imports = [...code.matchAll(/(?:^(?:import|export|\}) [^"\n]*?from |^import |\bimport\()"([^"]+)"/gm)];
  return { name, code, folder: folderOf(name), imports: imports.map(([, target]) => target) };
});

/** Undefined for the entry points at the top of src/. */
function folderOf(name) {
  return /^src\/([^/]+)\//.exec(name)?.[1];
}

const offences = (files, isWrong) =>
  files.flatMap((file) => file.imports.filter((target) => isWrong(target, file)).map((to) => `${file.name}: ${to}`));

it("knows every folder, and finds the imports in them", () => {
  expect(Object.keys(MAY_IMPORT)).toEqual(
    expect.arrayContaining([...new Set(sources.flatMap(({ folder }) => folder ?? []))]),
  );
  const main = sources.find(({ name }) => name === "src/cli/main.ts");
  expect(main.imports).toEqual(expect.arrayContaining(["./messages.js", "./parser.js"]));
});

it("has each folder import only those below it", () => {
  const isWrong = (target, { name, folder }) => {
    const isCode = target.startsWith(".") && target.endsWith(".js");
    const reached = isCode ? folderOf(path.join(path.dirname(name), target)) : folder;
    return folder ? ![folder, "arguments", "memo", ...MAY_IMPORT[folder]].includes(reached) : reached === "cli";
  };
  expect(offences(sources, isWrong)).toEqual([]);
});

/** What each file imports of the others. */
const graphOf = (files) =>
  new Map(
    files.map(({ name, imports }) => {
      const named = (target) => path.posix.join(path.posix.dirname(name), target).replace(/(\.js)?$/, ".ts");
      return [name, imports.filter((to) => to.startsWith(".")).map(named)];
    }),
  );

/** The same among the children of one folder. Each subfolder is one of those, and so is each file at its top. */
function graphWithin(folder, files) {
  const childOf = (name) => new RegExp(`^src/${folder}/[^/]+`).exec(name)?.[0];
  const graph = new Map();
  for (const [name, targets] of graphOf(files.filter((file) => file.folder === folder))) {
    const others = targets.map(childOf).filter((child) => child && child !== childOf(name));
    graph.set(childOf(name), [...new Set([...(graph.get(childOf(name)) ?? []), ...others])]);
  }
  return graph;
}

/** Each circle in a graph, as the way round it. */
function circlesIn(graph) {
  const [circles, cleared] = [[], new Set()];
  const follow = (name, way) => {
    if (way.includes(name)) circles.push([...way.slice(way.indexOf(name)), name].join(" > "));
    if (way.includes(name) || cleared.has(name)) return;
    for (const target of graph.get(name) ?? []) follow(target, [...way, name]);
    cleared.add(name);
  };
  for (const name of graph.keys()) follow(name, []);
  return circles;
}

it("has no circle of imports, even of types or of what is loaded on demand", () => {
  expect(circlesIn(graphOf(sources))).toEqual([]);
  const importingMain = (file) =>
    file.name === "src/cli/parser.ts" ? { ...file, imports: [...file.imports, "./main.js"] } : file;
  expect(circlesIn(graphOf(sources.map(importingMain)))).toEqual([
    expect.stringContaining("parser.ts > src/cli/main.ts"),
  ]);
});

/** The folders whose subfolders are in an order too. */
const LAYERED = ["render", "viewer"];

it.each(LAYERED)("has no circle among the subfolders and the top files of %s", (folder) => {
  expect(circlesIn(graphWithin(folder, sources))).toEqual([]);
});

it("finds a circle between two subfolders even where no file is in one", () => {
  const file = (name, ...imports) => ({ name: `src/top/${name}.ts`, folder: "top", imports });
  const files = [file("a/one", "../b/one.js"), file("b/two", "../a/two.js")];
  expect(circlesIn(graphOf(files))).toEqual([]);
  expect(circlesIn(graphWithin("top", files))).toEqual(["src/top/a > src/top/b > src/top/a"]);
});

it("leaves files, sockets and the process to hosts and cli, and to the process that drives the GPU", () => {
  const inner = sources.filter(({ folder }) => !["hosts", "cli", "gpu"].includes(folder));
  // Reading what ships in a package, such as WebAssembly, or the process's own limits is no use of the user's files.
  const readsPackage = (code) => code.includes("import.meta") || code.includes('"/proc/self/');
  const isWrong = (target, { code }) =>
    /^(ssh2|node:(net|tls|https?|dgram|tty|child_process|process))$/.test(target) ||
    (target.startsWith("node:fs") && !readsPackage(code));
  expect(offences(inner, isWrong)).toEqual([]);
  // Nor is asking which version of Node this is.
  expect(
    inner.filter(({ code }) => /\b(process|console)\.(?!versions\b)\w/.test(code)).map(({ name }) => name),
  ).toEqual([]);
});

/** Dev dependencies whose code is built into dist/, since to install them would take many times the room. */
const BUILT_IN = { "@lunapaint/tga-codec": true, three: true, zod: true };

it("imports only packages that are installed with it or built in, and uses all of those", () => {
  const manifest = JSON.parse(readProjectFile("package.json"));
  const dependencies = { ...manifest.dependencies, ...manifest.peerDependencies, ...BUILT_IN };
  const packageOf = (target) => /^(@[^/]+\/)?[^/]+/.exec(target)[0];
  const isWrong = (target) => !/^(\.|#|node:)/.test(target) && !(packageOf(target) in dependencies);
  expect(offences(sources, isWrong)).toEqual([]);
  // Types are installed for the packages whose own types our declarations name.
  const isUsed = (name) => sources.some(({ code }) => new RegExp(`"${name.replace("@types/", "")}["/]`).test(code));
  expect(Object.keys(dependencies).filter((name) => !isUsed(name))).toEqual([]);
});
