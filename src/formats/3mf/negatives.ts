import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { type Box, transformBox } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Transform } from "../../math/transform.js";
import { geometryOf } from "../../mesh/geometry.js";
import type { LoadObserver } from "../../scene/source.js";
import type { InputFile } from "../reader.js";
import { whileWaiting } from "../waiting.js";
import type { Shape } from "./shapes.js";
import type { Difference, Subtraction } from "./subtract.js";

export interface PlacedShape {
  readonly shape: Shape;
  readonly matrix: Mat4;
}

/** Cuts a slicer's negative parts out of the others, on a thread of its own if there is room for one. */
export class Negatives {
  #worker: Worker | undefined;
  #warned = false;

  constructor(
    private readonly file: InputFile,
    private readonly observer: LoadObserver,
  ) {}

  /** Undefined if nothing is left. `name` is for a warning. */
  async cut({ shape, matrix }: PlacedShape, cutters: readonly PlacedShape[], name: string): Promise<Shape | undefined> {
    const { mesh } = shape;
    if (mat4.determinant(matrix) === 0) return shape;
    const transform = new Transform();
    transform.setMatrix(matrix);
    const near = cutters
      .map((cutter) => ({ mesh: cutter.shape.mesh, matrix: mat4.multiply(transform.inverse, cutter.matrix) }))
      .filter((cutter) => overlap(transformBox(cutter.matrix, cutter.mesh.bounds), mesh.bounds));
    if (near.length === 0) return shape;

    const { remainder, isWhole } = await this.#subtract({
      solid: geometryOf(mesh),
      cutters: near.map((cutter) => ({ ...cutter, mesh: geometryOf(cutter.mesh) })),
    });
    if (!isWhole && !this.#warned) {
      const cause = "one of the two is not a closed solid";
      this.observer.warn(
        `${this.file.name}: a negative part is not cut out of ${name || "its object"}, since ${cause}`,
      );
      this.#warned = true;
    }
    if (!remainder) return shape;
    return remainder.indices.length > 0 ? (await import("./repaint.js")).repaint(shape, remainder) : undefined;
  }

  close(): void {
    this.#worker?.terminate();
  }

  async #subtract(job: Subtraction): Promise<Difference> {
    this.#worker ??= (await import("../../threads/start-worker.js")).startWorker("subtract-worker", {});
    if (!this.#worker) return (await import("./subtract.js")).subtract(job);
    this.#worker.postMessage(job);
    const [difference] = await whileWaiting(once(this.#worker, "message"), () => this.observer.progress(1), Infinity);
    return difference;
  }
}

const overlap = (one: Box, other: Box): boolean =>
  one.min.every((low, axis) => low < other.max[axis] && one.max[axis] > other.min[axis]);
