import { checkSettings } from "../arguments/check.js";
import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import { listInputs } from "./inputs.js";

export interface LoadOptions extends Partial<Pick<LoadObserver, "warn" | "progress">> {
  /** Folders that the model's references may reach into, besides its own and `../textures`. */
  readonly root?: string | readonly string[];
}

/** Opens a model, a scene file or a demo by its name. Warnings go to `process.emitWarning` unless `warn` takes them. */
export async function loadScene(path: string, options: LoadOptions = {}): Promise<Scene> {
  checkSettings(options, "loadScene", ["root", "warn", "progress"]);
  const { warn = (message: string) => process.emitWarning(message), progress = () => {}, root = [] } = options;
  const inputs = await listInputs([path], { roots: [root].flat() });
  if (inputs.length > 1) throw new Error(`${path}: the folder has ${inputs.length} models; name one`);
  return inputs[0].open({ warn, progress });
}
