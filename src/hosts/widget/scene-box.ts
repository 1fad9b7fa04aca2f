import blessed, { type Widgets } from "blessed";
import type { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import { type BoxSettings, BoxView } from "./box-view.js";

export interface SceneBoxOptions extends Widgets.BoxOptions {
  readonly scene: Scene;
  readonly settings?: BoxSettings;
  /** One to share among several boxes. By default a box makes its own, and disposes of it when destroyed. */
  readonly renderer?: Renderer;
}

export interface SceneBox extends Widgets.BoxElement {
  /** Shows another scene, from its opening view. */
  setScene(scene: Scene): void;
  /** Draws the scene again after the program has changed it. */
  refresh(): void;
}

/** A blessed box that shows a scene. With `keys` and `mouse`, it can be handled as in the viewer. */
export function sceneBox({ scene, settings = {}, renderer, ...boxOptions }: SceneBoxOptions): SceneBox {
  const box = blessed.box(boxOptions);
  const view = new BoxView(box, scene, settings, renderer);
  if (boxOptions.keys) box.on("keypress", (_character, key) => view.onKey(key.full));
  if (boxOptions.mouse) {
    box.on("mouse", (event) => view.onMouse(event));
    box.onScreenEvent("mouseup", () => view.letGo());
  }
  return Object.assign(box, { setScene: (next: Scene) => view.setScene(next), refresh: () => view.refresh() });
}
