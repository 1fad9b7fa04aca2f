// The scale by which a scene is coloured by height or by a property. The renderer does the colouring.

import type { Color } from "../image/color.js";
import { gradient } from "../image/gradient.js";
import { AXES, dot, type SignedAxis } from "../math/vec3.js";
import { Memos } from "../memo/memo.js";
import type { Mesh } from "../mesh/mesh.js";
import type { PointClass } from "../mesh/mesh-data.js";
import type { Scene } from "./scene.js";

export interface Legend {
  readonly label: string;
  /** For height, the axis that it is measured along. */
  readonly axis?: SignedAxis;
  readonly min: number;
  readonly max: number;
  /** For a property whose values are kinds and not amounts: those that occur. */
  readonly classes?: readonly PointClass[];
  /** The colour at a fraction of the way from `min` to `max`. */
  colorAt(fraction: number): Color;
}

/** Lightness rises all the way, so order survives colour blindness; it starts well above a terminal's black. */
const colorAt = gradient(0x5a3fb8, 0x2f7fc8, 0x1fb2a6, 0x86d156, 0xfde335);

/** What a scene can be coloured by. */
export function colorChoices({ objects }: Scene): string[] {
  return [
    ...new Set(["height", ...objects.flatMap(({ mesh }) => [...(mesh.proxy.attributes.properties?.keys() ?? [])])]),
  ];
}

export function noSuchProperty(property: string, choices: readonly string[]): string {
  return `no property "${property}" to colour by; choose from: ${choices.join(", ")}`;
}

/** By a scene's extent, which is made anew whenever its nodes change. */
const known = new Memos<object, Legend>(Infinity);

/** For `height` along `up`, or for one of the meshes' properties. The first call for a property reads all its values. */
export function legendOf(scene: Scene, property: string, up: SignedAxis = scene.up): Legend {
  return known.of(scene.extent, [property, property === "height" && up], () => findLegend(scene, property, up));
}

function findLegend(scene: Scene, label: string, axis: SignedAxis): Legend {
  const meshes = new Set(
    scene.objects.map(({ mesh }) => mesh.proxy).filter(({ attributes }) => attributes.properties?.has(label)),
  );
  // A property that a file itself calls "height" wins: in a survey it is the height above ground.
  if (meshes.size > 0) return classLegend([...meshes], label) ?? { label, ...rangeOf(meshes, label), colorAt };
  if (label !== "height") throw new Error(noSuchProperty(label, colorChoices(scene)));
  const { min, max } = scene.extent.box;
  const ends = [min, max].map((corner) => dot(corner, AXES[axis]));
  return { label, axis, min: Math.min(...ends), max: Math.max(...ends), colorAt };
}

/** Its scale has a step for each value of a byte. */
function classLegend(meshes: readonly Mesh[], label: string): Legend | undefined {
  const lists = meshes.map(({ attributes }) => attributes.classes?.get(label));
  if (lists.includes(undefined)) return undefined;
  const byValue = new Map((lists.flat() as PointClass[]).map((each) => [each.value, each]));
  const classes = [...byValue.values()].sort((a, b) => a.value - b.value);
  const colorAt = (fraction: number): Color => (byValue.get(Math.round(255 * fraction)) ?? classes[0]).color;
  return { label, min: 0, max: 255, classes, colorAt };
}

function rangeOf(meshes: Iterable<Mesh>, property: string): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (const { used, attributes } of meshes) {
    const values = attributes.properties?.get(property) ?? [];
    for (let vertex = 0; vertex < values.length; vertex++) {
      const value = values[vertex];
      if ((value >= min && value <= max) || used[vertex] === 0 || !Number.isFinite(value)) continue;
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
  }
  return min <= max ? { min, max } : { min: 0, max: 0 };
}
