// AssemblyScript needs offsets as constants, so the declarations in src/kernel/layout.ts are run and written out as enums.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";

/** The exports of a TypeScript file. */
export async function runDeclarations(declarations) {
  const { outputFiles } = await build({ entryPoints: [declarations], bundle: true, format: "esm", write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

export async function writeKernelLayout(declarations, output) {
  const layout = await runDeclarations(declarations);
  const lines = Object.entries(layout).map(([name, value]) => {
    if (Number.isSafeInteger(value)) return `export const ${name} = ${value};`;
    if (typeof value === "number") return `export const ${name}: f32 = ${value.toExponential()};`;
    const members = Object.entries(value).filter(([, offset]) => typeof offset === "number");
    return `export enum ${name} { ${members.map(([member, offset]) => `${member} = ${offset}`).join(", ")} }`;
  });
  writeFileSync(
    output,
    `// Written by the build from ${declarations}, which explains each name.\n${lines.join("\n")}\n`,
  );
}
