import { separation, transformBox } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { Transform } from "../../math/transform.js";
import { geometryOf } from "../../mesh/geometry.js";
import type { LoadObserver } from "../../scene/source.js";
import { Job } from "../../threads/job.js";
import type { InputFile } from "../reader.js";
import type { PaintedShape } from "./shapes.js";
import type { subtractCutters } from "./subtract.js";

export interface PlacedShape {
  readonly shape: PaintedShape;
  readonly matrix: Mat4;
}

/** Manifold takes seconds over a large mesh, and cannot be interrupted. */
const subtraction = new Job<typeof subtractCutters>("subtractCutters", {
  here: async (...shapes) => (await import("./subtract.js")).subtractCutters(...shapes),
});

/** Cuts a slicer's negative parts out of the others. */
export class Negatives {
  #warned = false;

  constructor(
    private readonly file: InputFile,
    private readonly observer: LoadObserver,
  ) {}

  /** Undefined if nothing is left. `name` is for a warning. */
  async cut(
    { shape, matrix }: PlacedShape,
    cutters: readonly PlacedShape[],
    name: string,
  ): Promise<PaintedShape | undefined> {
    const { mesh } = shape;
    if (mat4.determinant(matrix) === 0) return shape;
    const { inverse } = new Transform().setMatrix(matrix);
    const near = cutters
      .map((cutter) => ({ mesh: cutter.shape.mesh, matrix: mat4.multiply(inverse, cutter.matrix) }))
      .filter((cutter) => separation(transformBox(cutter.matrix, cutter.mesh.bounds), mesh.bounds) < 0);
    if (near.length === 0) return shape;

    const { remainder, isWhole } = await subtraction.run(
      [geometryOf(mesh), near.map((cutter) => ({ ...cutter, mesh: geometryOf(cutter.mesh) }))],
      { progress: () => this.observer.progress(1) },
    );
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
}
