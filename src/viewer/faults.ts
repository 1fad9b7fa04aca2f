import { fromHex } from "../image/color.js";
import type { Guide } from "../render/options.js";
import type { Scene } from "../scene/scene.js";
import { type FaultyEdges, findFaultyEdges } from "../scene/surface.js";

export const FAULT_COLORS = { open: 0x22c55e, nonManifold: 0x3e8bff } as const;

const found = new WeakMap<Scene, { pose: unknown[]; faults: FaultyEdges }>();

/** Looks again only when something in the scene has moved. */
export function faultsOf(scene: Scene): FaultyEdges {
  const pose = scene.objects.flatMap(({ mesh, world }) => [mesh, world]);
  const known = found.get(scene);
  if (known?.pose.length === pose.length && known.pose.every((part, at) => part === pose[at])) return known.faults;
  const faults = findFaultyEdges(scene);
  found.set(scene, { pose, faults });
  return faults;
}

/** Drawn on top, since a hole that is out of sight spoils a print as surely as one in view. */
export function faultGuides(scene: Scene): Guide[] {
  const faults = faultsOf(scene);
  return (["open", "nonManifold"] as const).map((kind) => ({
    points: faults[kind],
    color: fromHex(FAULT_COLORS[kind]),
    onTop: true,
  }));
}
