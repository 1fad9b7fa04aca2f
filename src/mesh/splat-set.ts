import type { Box } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import { Mesh } from "./mesh.js";
import type { PropertyValues } from "./mesh-data.js";
import { findCore } from "./splat-core.js";
import { COLOR_ONE, type Splats } from "./splats.js";

/** Gaussian splats, as an object holds them. They are counted and bounded by their centres. */
export class SplatSet {
  readonly kind = "splats";
  readonly primitive = "points";
  readonly count: number;
  readonly vertexCount: number;
  readonly bounds: Box;
  /** The centre of every splat. */
  readonly proxy: Mesh;
  #subject: Mesh | undefined;
  #asMesh: Mesh | undefined;

  constructor(
    readonly splats: Splats,
    properties: ReadonlyMap<string, ArrayLike<number>> = new Map(),
  ) {
    const { count, centers, opacities, sizes } = splats;
    this.proxy = new Mesh({
      primitive: "points",
      positions: centers.subarray(0, 3 * count),
      properties: new Map([
        ["opacity", opacities.subarray(0, count)],
        ["size", sizes.subarray(0, count)],
        ...properties,
      ]),
    });
    this.count = this.vertexCount = this.proxy.count;
    this.bounds = this.proxy.bounds;
  }

  forEachVertex(visit: (place: Vec3) => void, fraction = 1): void {
    this.proxy.forEachVertex(visit, fraction);
  }

  valuesOf(property: string): PropertyValues[] {
    return this.proxy.valuesOf(property);
  }

  /** Points around the splats that are dense and visible. */
  get subject(): Mesh {
    this.#subject ??= findCore(this.splats) ?? this.proxy;
    return this.#subject;
  }

  /** What the modes that do not blend splats draw: the coloured centres of those that can be seen. */
  get asMesh(): Mesh {
    if (this.#asMesh) return this.#asMesh;
    const { count, centers, colors } = this.splats;
    const bytes = new Uint8ClampedArray(4 * count);
    for (let at = 0; at < bytes.length; at++) bytes[at] = at % 4 === 3 ? 255 : (255 * colors[at]) / COLOR_ONE;
    this.#asMesh = new Mesh({
      primitive: "points",
      positions: centers.subarray(0, 3 * count),
      indices: this.splats.selectClear(),
      colors: { values: new Uint8Array(bytes.buffer) },
      properties: this.proxy.attributes.properties,
    });
    return this.#asMesh;
  }
}
