// What the cube loads before its first frame is what everyone waits for. Load anything else with `import()`.
import { readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { asScript } from "../../scripts/chunk-script.js";
import { PROJECT, RASTTY } from "../support/paths.js";
import { PtySession } from "../support/pty.js";
import { scratchFolder } from "../support/scratch.js";
import { sourcesIn } from "../support/sources.js";

/** Each 25 kB costs about a millisecond. */
const MOST_BYTES = 390_000;
const NODES_OWN = "buffer events fs fs/promises module os path timers/promises tty url util v8 vm worker_threads";

/** Of these folders, start-up may hold only the files that match. It may hold any of a folder that is not here. */
const ONLY = {
  cli: /^(main|launch|command|version|commands\/index)$/,
  formats: /^demos\/(index|solids)$/,
  hosts: /^([^/]+|talk\/input)$/,
  image: /^[^/]+$/,
  "viewer/commands": /^event-queue$/,
  "viewer/features": /^[^/]+\/options$|^parts\/(choices|looks|names)$|^drawing\/sheet$/,
  "viewer/overlay": /^$/,
  "viewer/text": /^(legend|caption|spans|numbers)$/,
  "terminal/pixels": /^(kitty|zlib)$/,
  gpu: /^$/,
  "mesh/cells": /^$/,
  // `Renderer.render` cannot wait for an import, and it may have to cap a section.
  inspect: /^(section|surface)\/|^shared-memory$/,
  tour: /^$/,
};

it("builds no reader, command, panel or tool into start-up", async () => {
  const leaveLazy = ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined);
  const { metafile } = await build({
    absWorkingDir: PROJECT,
    entryPoints: ["src/cli/main.ts", "src/cli/launch.ts", "src/hosts/local.ts"],
    plugins: [{ name: "leave lazy parts", setup: (own) => own.onResolve({ filter: /./ }, leaveLazy) }],
    ...{ bundle: true, packages: "external", platform: "node", format: "esm", outdir: "none", write: false },
    metafile: true,
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const names = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([name]) => name.slice(4, -3));
  const isStray = (name) =>
    Object.entries(ONLY).some(([top, may]) => name.startsWith(`${top}/`) && !may.test(name.slice(top.length + 1)));
  expect(names).toContain("render/renderer");
  expect(names.filter(isStray)).toEqual([]);
});

it("shows the cube after loading little code, and no package", async () => {
  const cwd = scratchFolder({
    "watch.cjs": `
      const [fs, vm, Module] = ["fs", "vm", "module"].map(require);
      const loaded = { bytes: 0, modules: [] };
      vm.Script = new Proxy(vm.Script, { construct: (Script, args) => ((loaded.bytes += args[0].length), new Script(...args)) });
      Module._load = new Proxy(Module._load, { apply: (load, _, args) => (loaded.modules.push(args[0]), load(...args)) });
      process.stdout.write = (bytes) => {
        if (!/[▀▄]/.test(Buffer.from(bytes))) return true;
        fs.writeFileSync("loaded.json", JSON.stringify(loaded));
        process.exit();
      };
      require(${JSON.stringify(RASTTY)});`,
  });
  await new PtySession(process.execPath, ["watch.cjs"], { cwd }).exited;
  const { bytes, modules } = JSON.parse(readFileSync(path.join(cwd, "loaded.json"), "utf8"));
  const expected = [RASTTY, "../dist/cli.cjs", ...NODES_OWN.split(" ").map((name) => `node:${name}`)];
  expect(modules.filter((name) => !expected.includes(name))).toEqual([]);
  expect(bytes).toBeGreaterThan(MOST_BYTES / 2);
  expect(bytes).toBeLessThan(MOST_BYTES);
});

it("makes a script that imports and exports what its module did", async () => {
  const chunk = `import "./a.js";\nimport {\n  b,\n  c as d\n} from "./b.js";\nvar e = b + d;\nimport f, { g } from "f";
import * as h from "h";\nvar i = [f, g, h.g, import.meta.url, 'import("x")', await import("./j.js")];\nexport {\n  e,\n  i as k\n};\n`;
  const asked = [];
  const load = async (name) => ({ b: 1, c: 2, g: name, default: asked.push(name) });
  const exported = await new Function(`return ${asScript(chunk, ["./j.js"])}`)()(load, { url: "here" });
  expect(exported).toEqual({ e: 3, k: [3, "f", "h", "here", 'import("x")', expect.objectContaining({ g: "./j.js" })] });
  expect(asked).toEqual(["./a.js", "./b.js", "f", "h", "./j.js"]);
});

it("exports no variable, since a script's importers would not see it change", () => {
  const sources = sourcesIn("src").filter(({ name }) => !name.includes("kernel/assembly"));
  expect(sources.filter(({ text }) => /^export (let|var) /m.test(text)).map(({ name }) => name)).toEqual([]);
});
