// Turns one of esbuild's chunks from a module into a script, since Node 20 can keep compiled code only for scripts.
// src/hosts/scripts/load.ts runs them.

const IMPORT = /^import (?:([^";]+) from )?("[^"]+");\n/gm;
const EXPORT = /^export \{([^}]*)\};\n/m;

/** `__load` stands for both kinds of import, and the result for the exports. `lazy` is what the chunk gives `import()`. */
export function asScript(chunk, lazy) {
  const imports = Array.from(chunk.matchAll(IMPORT), ([, names, from]) => declare(names, `await __load(${from})`));
  const exported = (EXPORT.exec(chunk)?.[1] ?? "").replace(/(\S+) as ([^\s,]+)/g, "$2: $1");
  const body = chunk
    .replace(IMPORT, "")
    .replace(EXPORT, "")
    .replace(/\bimport\(\s*"([^"]+)"/g, (call, name) => (lazy.includes(name) ? `__load("${name}"` : call))
    // Looking this name up in package.json would start Node's loader of modules.
    .replace(/(?<=["`])#dist\//g, "../")
    .replaceAll("import.meta", "__meta");
  return `(async function (__load, __meta) {\n"use strict";\n${imports.join("\n")}\n${body}\nreturn {${exported}};\n})`;
}

/** `names` is what stands between `import` and `from`. */
function declare(names, module) {
  if (!names) return `${module};`;
  if (names.startsWith("* as ")) return `const ${names.slice(5)} = ${module};`;
  const [, first, listed = ""] = /^([\w$]+)?,? ?(?:\{([^}]*)\})?$/.exec(names);
  return `const {${first ? `default: ${first},` : ""}${listed.replaceAll(" as ", ": ")}} = ${module};`;
}
