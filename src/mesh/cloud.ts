import type { Color } from "../image/color.js";
import type { Block } from "./cloud-block.js";
import { Mesh, type MeshData } from "./mesh.js";

/** What one value of a property stands for, where its values are kinds and not amounts. */
export interface PointClass {
  readonly value: number;
  readonly name: string;
  readonly color: Color;
}

export interface CloudContent {
  readonly blocks: readonly Block[];
  /** For each block, what to multiply its spacings by, since other blocks fill its gaps. */
  readonly spacingFactors: Float32Array;
  /** For each property that is a class, the classes that occur. */
  readonly classes: ReadonlyMap<string, readonly PointClass[]>;
}

/**
 * A point cloud, stored compactly in blocks. As a `Mesh`, its vertices are only an outline of it: an even sample of its
 * points, with those that are farthest out and the extremes of each property. That serves to bound it and to fit views.
 */
export class Cloud extends Mesh {
  readonly #count: number;

  constructor(
    outline: MeshData,
    readonly content: CloudContent,
  ) {
    super({ ...outline, primitive: "points" });
    this.#count = content.blocks.reduce((sum, { count }) => sum + count, 0);
  }

  /** All its points, not just those of the outline. */
  override get count(): number {
    return this.#count;
  }
}
