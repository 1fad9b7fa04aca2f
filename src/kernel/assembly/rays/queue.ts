// Traces the rays that wait in a queue.
import { Queue } from "../layout";
import { vectorAt } from "../shade/columns";
import { firstHit } from "./trace";

/** Fills in `Queue.id` for the first `count` rays, from their `origin`, `direction` and `lookBack`. */
export function traceQueue(queue: usize, count: usize): void {
  for (let ray = queue; ray < queue + 4 * count; ray += 4) {
    const direction = vectorAt(ray + Queue.direction);
    const id = firstHit(vectorAt(ray + Queue.origin), direction, 0, Infinity, load<f32>(ray, Queue.lookBack));
    store<i32>(ray, id, Queue.id);
  }
}
