import { fromHex } from "../../image/color.js";
import type { Guide } from "../../render/options.js";
import { findFaultyEdges } from "../../scene/surface.js";
import type { Shot } from "../view/shot.js";
import { Analysis } from "./analysis.js";
import { examine } from "./examine.js";

export const FAULT_COLORS = { open: 0x22c55e, nonManifold: 0x3e8bff } as const;

export const faults = new Analysis({
  here: findFaultyEdges,
  onThread: (scene) => examine(scene, "faults"),
  followsPose: true,
});

/** Drawn on top, since a hole that is out of sight spoils a print as surely as one in view. */
export function faultGuides(shot: Shot): Guide[] {
  const found = faults.of(shot);
  return (["open", "nonManifold"] as const).map((kind) => ({
    points: found?.[kind] ?? [],
    color: fromHex(FAULT_COLORS[kind]),
    onTop: true,
  }));
}
