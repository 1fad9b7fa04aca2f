// WGSL has no imports, so the files of each program are joined into one, after the offsets of the records that they read.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runDeclarations } from "./kernel-layout.js";

const SHADERS = "src/gpu/shaders";

/** Each becomes dist/NAME.wgsl. */
const FOLDERS = {
  tracing: ["common", "rays", "shade", "physical", "paths", "film"],
  splats: ["common", "splats"],
};

/** `Frame.aa` becomes `Frame_aa`. */
function constantsOf(declared) {
  return Object.entries(declared).flatMap(([name, value]) => {
    if (Number.isSafeInteger(value)) return `const ${name} = ${value};`;
    if (typeof value === "number") return `const ${name} = ${value.toExponential()}f;`;
    const members = Object.entries(value).filter(([, offset]) => typeof offset === "number");
    return members.map(([member, offset]) => `const ${name}_${member} = ${offset};`);
  });
}

function sourcesIn(folder) {
  const names = readdirSync(join(SHADERS, folder)).sort();
  return names.map((name) => `// ==== ${folder}/${name}\n\n${readFileSync(join(SHADERS, folder, name), "utf8")}`);
}

export async function buildShaders() {
  const declared = await Promise.all(["src/kernel/layout.ts", "src/gpu/records.ts"].map(runDeclarations));
  const constants = declared.flatMap(constantsOf);
  for (const [name, folders] of Object.entries(FOLDERS)) {
    const code = folders.flatMap(sourcesIn).join("\n");
    const words = new Set(code.match(/\w+/g));
    const used = constants.filter((line) => words.has(line.split(" ")[1]));
    writeFileSync(`dist/${name}.wgsl`, `${used.join("\n")}\n\n${code}`);
  }
}
