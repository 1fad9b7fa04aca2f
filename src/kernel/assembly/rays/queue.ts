// Traces the rays that wait in a queue.
import { Queue, RAY_BATCH } from "../layout";
import { vectorAt } from "../shade/columns";
import { hasUnderlay, meetUnderlay } from "../shade/underlay";
import { aimRay, hitDistanceOf, hitOf, rayAt } from "./ray";
import { traceRays } from "./trace";

/** Fills in `Queue.id` for the first `count` rays, from their `origin`, `direction` and `lookBack`. */
export function traceQueue(queue: usize, count: usize): void {
  for (let first = 0; first < i32(count); first += RAY_BATCH) {
    const length = min(RAY_BATCH, i32(count) - first);
    for (let index = 0; index < length; index++) {
      const row = queue + 4 * (first + index);
      const lookBack = load<f32>(row, Queue.lookBack);
      aimRay(rayAt(index), vectorAt(row + Queue.origin), vectorAt(row + Queue.direction), 0, Infinity, lookBack);
    }
    traceRays(length);
    for (let index = 0; index < length; index++) store<i32>(queue + 4 * (first + index), hitOf(rayAt(index)), Queue.id);
    for (let index = 0; hasUnderlay() && index < length; index++) {
      meetUnderlay(queue + 4 * (first + index), hitDistanceOf(rayAt(index)));
    }
  }
}
