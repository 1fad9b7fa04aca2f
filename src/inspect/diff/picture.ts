// A scene that shows a diff.
import type { SignedAxis } from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { Compactor, gather } from "../../mesh/compact.js";
import { createMaterial, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import type { KeyLine } from "../../scene/color-key.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene, type Version } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import type { PartName } from "../shapes.js";
import { measured } from "../wording.js";
import { Change, type Diff, extentText, type MarkedSurface, volumeText } from "./index.js";

/** One for each `Change`. The green is bluish and the red is dark, so that colour blindness can tell them apart. */
const COLORS = [0xb4b8c0, 0x2fd69a, 0xf0402e, 0x4f8cff, 0xf2c230];
const GHOST_OPACITY = 0.4;

/**
 * A scene of the changes: the new model, with a ghost of what has gone. Its versions are itself, the old model and the
 * new. Each has the models' own parts.
 */
export async function sceneOfDiff(
  diff: Diff,
  up: SignedAxis,
  observer: Pick<LoadObserver, "progress">,
): Promise<Scene> {
  const { before, after, facts, parts, span } = diff;
  const solid = COLORS.map((color) => createMaterial({ color, specular: 0.08 }));
  const faint = COLORS.map((color) => createMaterial({ color, specular: 0, opacity: GHOST_OPACITY }));
  const isGone = (kind: Change): boolean => kind !== Change.same && kind !== Change.added;
  const layerOf = async (surfaces: readonly MarkedSurface[], materials: Material[], isKept?: typeof isGone) => {
    await observer.progress(1);
    return { meshes: meshesByPart(surfaces, isKept), materials };
  };
  const current = await layerOf(after, solid);
  const old = await layerOf(before, solid);
  const gone = await layerOf(before, current.meshes.size > 0 ? faint : solid, isGone);

  const key = keyOf(diff);
  const changes = diff.changes.map((change, at) => {
    const { part, description } = facts.changes[at];
    const lines = [parts.length > 1 ? `${part}: ${description}` : description, extentText(change, span, facts.unit)];
    return { ...change, lines };
  });
  const version = (name: string, ...layers: Layer[]): Version => {
    // A part that is only in the old version may have no ghost, if it was renamed.
    const shown = [...parts.keys()].filter((part) => layers.some(({ meshes }) => meshes.has(part)));
    const scene = sceneOfParts(parts, shown, layers);
    scene.up = up;
    scene.provenance = { format: "diff", unit: facts.unit };
    return { name, scene, parts: shown, key, changes };
  };
  const versions = [version("changes", current, gone), version("old", old), version("new", current)];
  const [{ scene: first }] = versions;
  const { extent } = first;
  for (const { scene } of versions) {
    scene.versions = versions;
    scene.holdExtent(extent);
  }
  return first;
}

interface Layer {
  /** By the index of a part. */
  readonly meshes: ReadonlyMap<number, Mesh[]>;
  readonly materials: readonly Material[];
}

function meshesByPart(surfaces: readonly MarkedSurface[], isKept = (_: Change) => true): Layer["meshes"] {
  const [meshes, compactor] = [new Map<number, Mesh[]>(), new Compactor()];
  for (const { points, corners, marks, parts } of surfaces) {
    const byPart = new Map<number, number[]>();
    for (let at = 0; at < marks.length; at++) {
      if (isKept(marks[at]) && !byPart.get(parts[at])?.push(at)) byPart.set(parts[at], [at]);
    }
    for (const [part, list] of byPart) {
      const triangles = Uint32Array.from(list);
      const { points: positions, corners: indices } = compactor.compact({
        points,
        corners: gather(corners, 3, triangles),
      });
      const mesh = new Mesh({ positions, indices, materialIndices: gather(marks, 1, triangles), creaseAngle: 0 });
      meshes.set(part, [...(meshes.get(part) ?? []), mesh]);
    }
  }
  return meshes;
}

/** What the layers have of one part is one part of the scene. */
function sceneOfParts(parts: readonly PartName[], shown: readonly number[], layers: readonly Layer[]): Scene {
  const scene = new Scene();
  const nodes = new Map<string, SceneNode>();
  for (const part of shown) {
    const { name, assemblies } = parts[part];
    const parent = assemblies.reduce<SceneNode>((outer, assembly, depth) => {
      const path = JSON.stringify(assemblies.slice(0, depth + 1));
      return getOrMake(nodes, path, () => outer.add(new SceneNode({ name: assembly })));
    }, scene);
    const objects = layers.flatMap(({ meshes, materials }) =>
      (meshes.get(part) ?? []).map((mesh) => new SceneObject(mesh, materials, { name })),
    );
    for (const object of objects) parent.add(object).partOf = objects[0];
  }
  return scene;
}

function keyOf({ facts, after }: Diff): KeyLine[] {
  const { changed, addedArea, removedArea, movedParts, maxDistance, volumeChange, tolerance, unit } = facts;
  const lines: (KeyLine | false)[] = [
    addedArea > 0 && { color: COLORS[Change.added], text: "added" },
    removedArea > 0 && { color: COLORS[Change.removed], text: "removed" },
    movedParts > 0 && { color: COLORS[Change.moved], text: "moved" },
    facts.mirroredParts > 0 && { color: COLORS[Change.mirrored], text: "mirrored" },
    changed &&
      after.some(({ marks }) => marks.includes(Change.same)) && { color: COLORS[Change.same], text: "unchanged" },
    !changed && { text: (maxDistance ?? 0) > tolerance ? "only the facets differ" : "no change" },
    !changed && maxDistance !== null && maxDistance <= tolerance && { text: `within ${measured(tolerance, unit)}` },
    maxDistance !== null && maxDistance > tolerance && { text: `distance ${measured(maxDistance, unit)}` },
    volumeChange !== null && volumeChange !== 0 && { text: `volume ${volumeText(facts)}` },
  ];
  return lines.filter((line) => line !== false);
}
