import type { Scene } from "../scene/scene.js";
import type { ViewOptions } from "./program-viewer.js";

/** Shows a scene in the viewer until the user quits. The terminal is restored however that ends. */
export async function view(scene: Scene, options: ViewOptions = {}): Promise<void> {
  return (await import("./program-viewer.js")).runProgramViewer(scene, options);
}
