import type { Scene } from "../scene/scene.js";
import type { ViewSettings } from "../viewer/settings.js";

/** The scene as `--color-by` has it, if that was given. */
export async function colorAsAsked(scene: Scene, { colorBy: property, up }: ViewSettings): Promise<Scene> {
  if (property === undefined) return scene;
  const { colorBy } = await import("../scene/color-by.js");
  return colorBy(scene, property, up).scene;
}
