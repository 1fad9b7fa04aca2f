import { Hit } from "../layout";
import { findColors } from "./color";
import { hits } from "./columns";
import { gatherCorners } from "./corners";
import { locate, weighCorners } from "./hit";
/** For a run that `findRun` has looked up: where each ray lands, the normal there, and the colour before any light. */
export function findHits(rays: usize, instance: usize, material: usize, count: usize): void {
  gatherCorners(count);
  weighCorners(rays, instance, count);
  locate(instance, hits(Hit.weights), count);
  findColors(rays, instance, material, count);
}
