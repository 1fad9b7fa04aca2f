// The glowing triangles of a frame, listed so that a path can choose among them by their power.
import type { Color } from "../../image/color.js";
import type { Kernel } from "../../kernel/kernel.js";
import { Material, MaterialFlag, Node } from "../../kernel/layout.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Heap } from "../heap.js";
import type { ResidentInstance } from "./instance.js";

/** The glowing triangles of one instance that have one material, taken together. All is in render space. */
export interface Lamp {
  center: Vec3;
  area: number;
  /** How far it reaches from its centre, about. */
  radius: number;
  readonly radiance: Color;
  readonly glow: number;
}

export class Emitters {
  count = 0;
  /** The addresses of the triangles' ids, and of `count + 1` running totals from 0 to 1. */
  ids = 0;
  totals = 0;
  /** The sum of each triangle's area times its material's `glow`. */
  power = 0;
  lamps: readonly Lamp[] = [];
  readonly #heap: Heap;
  /** What the list was made from. */
  #inputs: readonly unknown[] = [];

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** The frame record must point at the instances' nodes. */
  update(kernel: Kernel, surfaces: readonly ResidentInstance[]): void {
    const glowing = surfaces.filter(({ flags }) => flags & MaterialFlag.glows);
    const inputs = glowing.flatMap((one) => [one, one.moves, one.materials, one.override]);
    if (inputs.length === this.#inputs.length && inputs.every((input, at) => input === this.#inputs[at])) return;
    const heap = this.#heap;
    const most = glowing.reduce((sum, { mesh }) => sum + mesh.count, 1);
    this.free();
    this.ids = heap.allocate(8 * most);
    this.totals = this.ids + 4 * most;
    [this.count, this.power] = [0, 0];
    const totals = new Float64Array(most);
    this.lamps = glowing.flatMap((instance) => this.#list(kernel, instance, totals)).filter(({ area }) => area > 0);
    if (!(this.power > 0)) this.count = 0;
    for (let entry = 0; entry <= this.count; entry++) heap.floats[this.totals / 4 + entry] = totals[entry] / this.power;
    this.#inputs = inputs;
  }

  free(): void {
    this.#heap.free(this.ids);
    this.ids = 0;
    this.#inputs = [];
  }

  #list(kernel: Kernel, instance: ResidentInstance, totals: Float64Array): Lamp[] {
    const { floats } = this.#heap;
    const { spheres } = instance.mesh.bounds;
    const stretch = mat4.maxStretch(instance.toRender);
    const lamps = new Map<number, Lamp>();
    instance.clusterFlags.forEach((flags, cluster) => {
      if (!(flags & MaterialFlag.glows)) return;
      const node = instance.nodeAddress(cluster);
      const material = this.#heap.getInt(node + Node.material) >>> 0;
      const glow = floats[(material + Material.glow) / 4];
      kernel.listEmitters(instance.firstNode + cluster, this.ids + 4 * this.count, this.totals + 4 * this.count);
      let area = 0;
      for (let left = this.#heap.getInt(node + Node.triangleCount); left > 0; left--) {
        area += floats[this.totals / 4 + this.count];
        totals[++this.count] = this.power + area * glow;
      }
      this.power += area * glow;
      if (area === 0) return;

      const center = mat4.transformPoint(instance.toRender, vec3.at(spheres.slice(4 * cluster, 4 * cluster + 3), 0));
      const radiance = vec3.at(floats.subarray((material + Material.meanEmission) / 4), 0);
      const lamp = lamps.get(material) ?? { center, area: 0, radius: 0, radiance, glow };
      lamp.area += area;
      const merged = vec3.lerp(lamp.center, center, area / lamp.area);
      lamp.radius = Math.max(lamp.radius, vec3.distance(center, merged) + stretch * spheres[4 * cluster + 3]);
      lamps.set(material, Object.assign(lamp, { center: merged }));
    });
    return [...lamps.values()];
  }
}
