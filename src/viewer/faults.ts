import { fromHex } from "../image/color.js";
import type { Guide } from "../render/options.js";
import type { Scene } from "../scene/scene.js";
import { findFaultyEdges } from "../scene/surface.js";
import { Findings } from "./findings.js";

export const FAULT_COLORS = { open: 0x22c55e, nonManifold: 0x3e8bff } as const;

/** Looked for again only when something in the scene has moved. */
export const faults = new Findings(findFaultyEdges, ({ objects }) =>
  objects.flatMap(({ mesh, world }) => [mesh, world]),
);

/** Drawn on top, since a hole that is out of sight spoils a print as surely as one in view. */
export function faultGuides(scene: Scene): Guide[] {
  const found = faults.of(scene);
  return (["open", "nonManifold"] as const).map((kind) => ({
    points: found?.[kind] ?? [],
    color: fromHex(FAULT_COLORS[kind]),
    onTop: true,
  }));
}
