import { FormatError } from "../formats/reader.js";
import type { Legend } from "../scene/color-by.js";
import type { Scene } from "../scene/scene.js";
import type { ViewSettings } from "../viewer/settings.js";

/** The scene as `--color-by` has it, if that was given. `name` is for the message if it has no such property. */
export async function colorAsAsked(
  scene: Scene,
  name: string,
  { colorBy: property, up }: ViewSettings,
): Promise<{ scene: Scene; legend?: Legend }> {
  if (property === undefined) return { scene };
  const { colorBy } = await import("../scene/colored-copy.js");
  try {
    return colorBy(scene, property, up);
  } catch (error) {
    throw new FormatError({ name }, (error as Error).message);
  }
}
