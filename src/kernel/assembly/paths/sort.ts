// After a bounce, neighbouring paths have met different things. Sorting them makes long runs for the shader again.
import { nodeOf } from "../frame";
import { gather, splat } from "../lanes";
import { Bsdf, COLUMN, NO_TRIANGLE, Node, Queue, Scratch } from "../layout";
import { bsdfs } from "../physical/lanes";
import { scratch } from "../scratch";

const BUCKET_BITS = 6;

/** Paths that have the same instance and material have the same bucket. */
function bucketOf(id: i32): usize {
  const node = nodeOf(id);
  const mixed = (load<u32>(node, Node.instance) + 31 * load<u32>(node, Node.material)) * 0x9e3779b1;
  return scratch + Scratch.pathBuckets + 4 * (mixed >>> (32 - BUCKET_BITS));
}

/** A counting sort of the paths that met a triangle, from one queue into another. Returns how many there are. */
export function sortHits(from: usize, to: usize, count: usize): usize {
  const buckets = scratch + Scratch.pathBuckets;
  const end = buckets + (4 << BUCKET_BITS);
  const order = bsdfs(Bsdf.lookUp);
  for (let bucket = buckets; bucket < end; bucket += 16) v128.store(bucket, splat(0));
  for (let ray = from; ray < from + 4 * count; ray += 4) {
    const id = load<i32>(ray, Queue.id);
    if (id !== NO_TRIANGLE) store<usize>(bucketOf(id), load<usize>(bucketOf(id)) + 4);
  }
  let next = order;
  for (let bucket = buckets; bucket < end; bucket += 4) {
    const size = load<usize>(bucket);
    store<usize>(bucket, next);
    next += size;
  }
  for (let ray = from; ray < from + 4 * count; ray += 4) {
    const id = load<i32>(ray, Queue.id);
    if (id === NO_TRIANGLE) continue;
    const bucket = bucketOf(id);
    store<usize>(load<usize>(bucket), ray);
    store<usize>(bucket, load<usize>(bucket) + 4);
  }
  v128.store(next, i32x4.splat(i32(from)));
  for (let at: usize = 0; at < next - order; at += 16) {
    const sources = v128.load(order + at);
    for (let column = 0; column < Queue.size; column += COLUMN) {
      v128.store(to + at + column, gather(i32x4.add(sources, i32x4.splat(column))));
    }
  }
  return (next - order) / 4;
}
