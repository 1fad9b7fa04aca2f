import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import { type Block, type Points, pointOf, unpackPoints } from "./cloud-block.js";
import type { Mesh } from "./mesh.js";
import type { PropertyValues } from "./mesh-data.js";

/** A point cloud, stored compactly in blocks. */
export class Cloud {
  readonly kind = "cloud";
  readonly primitive = "points";
  readonly count: number;
  readonly vertexCount: number;
  readonly bounds: Box;
  readonly subject: Mesh;

  constructor(
    readonly blocks: readonly Block[],
    /** For each block, what to multiply its spacings by, since other blocks fill its gaps. */
    readonly spacingFactors: Float32Array,
    /** An even sample of the points, with those that are farthest out and the extremes of each property. */
    readonly proxy: Mesh,
  ) {
    this.count = this.vertexCount = blocks.reduce((sum, { count }) => sum + count, 0);
    this.bounds = proxy.bounds;
    this.subject = proxy;
  }

  /** Any number from the start of a block are spread evenly through it. */
  forEachVertex(visit: (place: Vec3) => void, fraction = 1): void {
    for (const block of this.blocks) for (let at = 0; at < fraction * block.count; at++) visit(pointOf(block, at));
  }

  valuesOf(property: string): PropertyValues[] {
    return this.blocks.map(({ properties }) => [properties.get(property) ?? []]);
  }

  /** All the points, a block at a time, and not in the file's order. */
  *points(): Generator<Points> {
    const hasColors = this.proxy.attributes.colors !== undefined;
    for (const block of this.blocks) yield { ...unpackPoints(block), colors: hasColors ? block.colors : undefined };
  }
}
