import type { Axis } from "../math/vec3.js";
import type { Legend } from "../scene/color-by.js";
import { colorBy } from "../scene/colored-copy.js";
import type { Scene } from "../scene/scene.js";

export interface Coloring {
  readonly scene: Scene;
  readonly legend: Legend;
}

// A coloured copy is as large as the model, so all who view a scene share its copies.
const colorings = new WeakMap<Scene, Map<string, Coloring>>();

export function coloringOf(scene: Scene, property: string, up: Axis): Coloring {
  const made = colorings.get(scene) ?? new Map<string, Coloring>();
  const key = property === "height" ? `height ${up}` : property;
  const coloring = made.get(key) ?? colorBy(scene, property, up);
  colorings.set(scene, made.set(key, coloring));
  return coloring;
}

/** For a scene that has been changed, whose copies no longer match it. */
export function discardColorings(scene: Scene): void {
  colorings.delete(scene);
}

/** A scene and its coloured copies: all that its owner has to make the renderer forget. */
export function withColorings(scene: Scene): Scene[] {
  return [scene, ...Array.from(colorings.get(scene)?.values() ?? [], (coloring) => coloring.scene)];
}
