// Runs the command's chunks, which the build has made into scripts (see scripts/chunk-script.js).
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { CodeCache } from "./code-cache.js";

type Load = (specifier: string) => Promise<object>;
type Chunk = (load: Load, meta: { url: string }) => Promise<object>;

/** Does the work of `import` for the scripts in a folder. Node's loader of modules starts only if one needs a package. */
export function scriptLoader(folder: string, cache: CodeCache): Load {
  const url = pathToFileURL(join(folder, "main.js")).href;
  const require = createRequire(url);
  const loaded = new Map<string, Promise<object>>();

  async function start(specifier: string): Promise<object> {
    if (isBuiltin(specifier)) return Object.create(require(specifier), { default: { value: require(specifier) } });
    if (!specifier.startsWith(".")) return import(specifier);
    const path = join(folder, specifier);
    return (cache.compile(path, readFileSync(path)).runInThisContext() as Chunk)(load, { url });
  }

  /** Like `import`, it lets its caller finish first: that may be about to show a frame. */
  function load(specifier: string): Promise<object> {
    const module = loaded.get(specifier) ?? Promise.resolve(specifier).then(start);
    loaded.set(specifier, module);
    return module;
  }
  return load;
}
