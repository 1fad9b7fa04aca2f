import { flagsOf, hasEffect } from "../frame";
import { Effect, Frame, Hit, Instance, MaterialFlag, Shading } from "../layout";
import { findColors } from "./color";
import { hits } from "./columns";
import { fetchCorners, isScattered } from "./corners";
import { findNormals, weighCorners } from "./hit";

/** For a run that `findRun` has looked up: where each ray lands, the normal there, and the colour before any light. */
export function findHits(rays: usize, instance: usize, material: usize, count: usize): void {
  if (isScattered(instance)) fetchCorners(count);
  weighCorners(rays, instance, needsCorners(instance, material), count);
  findNormals(instance, hits(Hit.weights), count);
  findColors(rays, instance, material, count);
}

/** Whether any later stage reads the corners' addresses or positions. Plain Phong shading reads neither. */
function needsCorners(instance: usize, material: usize): bool {
  return (
    load<i32>(Frame.shading) !== Shading.phong ||
    hasEffect(Effect.shadows) ||
    (flagsOf(material) & (MaterialFlag.textured | MaterialFlag.ramped)) !== 0 ||
    load<usize>(instance, Instance.colors) !== 0
  );
}
