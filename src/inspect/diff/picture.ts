// A scene that shows a diff.
import type { SignedAxis } from "../../math/vec3.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import type { KeyLine } from "../../scene/color-key.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { measured } from "../wording.js";
import { Change, type Diff, type MarkedSurface, volumeText } from "./index.js";

/** One for each `Change`. The green is bluish and the red is dark, so that colour blindness can tell them apart. */
const COLORS = [0xb4b8c0, 0x2fd69a, 0xf0402e, 0x4f8cff, 0xf2c230];
const GHOST_OPACITY = 0.4;

/** Its versions are the changes, the old model and the new. The changes are the new one, with a ghost of what has gone. */
export async function sceneOfDiff(
  diff: Diff,
  up: SignedAxis,
  observer: Pick<LoadObserver, "progress">,
): Promise<Scene> {
  const { before, after, facts } = diff;
  const solid = COLORS.map((color) => createMaterial({ color, specular: 0.08 }));
  const faint = COLORS.map((color) => createMaterial({ color, specular: 0, opacity: GHOST_OPACITY }));
  const hasNew = after.marks.length > 0;
  const layers = [
    { name: "new", surface: after, materials: solid },
    { name: "old", surface: before, materials: solid },
    { name: "gone", surface: goneFrom(before), materials: hasNew ? faint : solid },
  ].filter(({ surface }) => surface.marks.length > 0);

  const scene = new Scene();
  scene.up = up;
  scene.provenance = { format: "diff", unit: facts.unit };
  for (const { name, surface, materials } of layers) {
    await observer.progress(1);
    const { points: positions, corners: indices, marks: materialIndices } = surface;
    scene.add(new SceneObject(new Mesh({ positions, indices, materialIndices, creaseAngle: 0 }), materials, { name }));
  }
  const key = keyOf(diff);
  const version = (name: string, ...shown: string[]) => ({
    name,
    key,
    hiddenParts: layers.flatMap((layer, part) => (shown.includes(layer.name) ? [] : part)),
  });
  scene.versions = [version("changes", "new", "gone"), version("old", "old"), version("new", "new")];
  return scene;
}

function goneFrom({ points, corners, marks }: MarkedSurface): MarkedSurface {
  const isGone = (kind: Change): boolean => kind !== Change.same && kind !== Change.added;
  const kept = marks.filter(isGone);
  const keptCorners = new Uint32Array(3 * kept.length);
  for (let corner = 0, end = 0; end < keptCorners.length; corner++) {
    if (isGone(marks[(corner / 3) | 0])) keptCorners[end++] = corners[corner];
  }
  return { points, corners: keptCorners, marks: kept };
}

function keyOf({ facts, after }: Diff): KeyLine[] {
  const { changed, addedArea, removedArea, movedParts, maxDistance, volumeChange, tolerance, unit } = facts;
  const lines: (KeyLine | false)[] = [
    addedArea > 0 && { color: COLORS[Change.added], text: "added" },
    removedArea > 0 && { color: COLORS[Change.removed], text: "removed" },
    movedParts > 0 && { color: COLORS[Change.moved], text: "moved" },
    facts.mirroredParts > 0 && { color: COLORS[Change.mirrored], text: "mirrored" },
    changed && after.marks.includes(Change.same) && { color: COLORS[Change.same], text: "unchanged" },
    !changed && { text: (maxDistance ?? 0) > tolerance ? "only the facets differ" : "no change" },
    !changed && maxDistance !== null && maxDistance <= tolerance && { text: `within ${measured(tolerance, unit)}` },
    maxDistance !== null && maxDistance > tolerance && { text: `distance ${measured(maxDistance, unit)}` },
    volumeChange !== null && volumeChange !== 0 && { text: `volume ${volumeText(facts)}` },
  ];
  return lines.filter((line) => line !== false);
}
