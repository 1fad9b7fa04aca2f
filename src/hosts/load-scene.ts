import { isAbsolute, join } from "node:path";
import { checkSettings, wrongArgument } from "../arguments/check.js";
import { readScene } from "../formats/index.js";
import { checkLimit } from "../formats/limits.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { listInputs } from "./inputs.js";
import { Neighbors } from "./neighbors.js";
import { Reach } from "./reach.js";

export interface LoadOptions extends Partial<Pick<LoadObserver, "warn" | "progress">> {
  /** Folders that the model's references may reach into, besides its own and `../textures`. */
  readonly root?: string | readonly string[];
  /** For bytes: the file's name, for messages and for formats that only their extension tells apart. */
  readonly name?: string;
}

/** Opens a model, a scene file or a demo by its name, or a file's bytes. Warnings go to `process.emitWarning` unless `warn` takes them. */
export async function loadScene(source: string | Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<Scene> {
  checkSettings(options, "loadScene", ["root", "name", "warn", "progress"]);
  const {
    warn = (message: string) => process.emitWarning(message),
    progress = () => {},
    root = [],
    name = "model",
  } = options;
  const roots = [root].flat();
  if (typeof source !== "string") return readBytes(source, name, roots, { warn, progress });
  const inputs = await listInputs([source], { roots });
  if (inputs.length > 1) throw new Error(`${source}: the folder has ${inputs.length} models; name one`);
  return inputs[0].open({ warn, progress });
}

/** Bytes have no folder of their own, so they are taken to be in the first root, and can name no file without one. */
function readBytes(
  source: Uint8Array | ArrayBuffer,
  name: string,
  roots: readonly string[],
  observer: LoadObserver,
): Promise<Scene> {
  if (!(source instanceof Uint8Array || source instanceof ArrayBuffer))
    throw wrongArgument("source", "a path or bytes", source);
  checkLimit({ name }, "bytes", source.byteLength);
  // A copy, since readers keep parts of what they are given, and the caller may use its buffer again.
  const bytes = new Uint8Array(source instanceof Uint8Array ? source : new Uint8Array(source));
  const path = roots.length === 0 || isAbsolute(name) ? name : join(roots[0], name);
  return readScene(new Neighbors().file(path, bytes, { reach: new Reach(roots) }), observer);
}
