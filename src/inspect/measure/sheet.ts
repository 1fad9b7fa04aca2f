import type { Box } from "../../math/bounds.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { findEdges, ringOf } from "../../mesh/edges.js";
import { type Body, joinBodies } from "../../scene/bodies.js";
import { Model } from "../check/model.js";
import { findNests } from "../check/nesting.js";

/** One triangle of a sheet. */
export interface Face {
  readonly sheet: Sheet;
  readonly triangle: number;
}

/** One part of the assembled model. Its triangles are joined only if a ray comes near its box. */
export class PartSurface {
  readonly #bodies: () => readonly Body[];
  #model: Model | undefined;
  #around: Uint32Array | undefined;

  constructor(
    readonly index: number,
    readonly box: Box,
    bodies: () => readonly Body[],
  ) {
    this.#bodies = bodies;
  }

  /** Each closed shell faces the air, however the file winds it. */
  get model(): Model {
    if (this.#model) return this.#model;
    const bodies = this.#bodies();
    const open = bodies.filter(({ rims }) => rims.length > 0);
    const model = new Model([...bodies.filter(({ rims }) => rims.length === 0), ...(joinBodies(open) ?? open)]);
    const nests = model.shells.length > 0 ? findNests(model) : [];
    for (const [at, shell] of model.shells.entries()) {
      if (shell.isClosed && shell.volume < 0 !== nests[at].isCavity) model.turnOver(shell);
    }
    this.#model = model;
    return model;
  }

  get around(): Uint32Array {
    this.#around ??= findEdges(this.model.corners, this.model.points.length / 3).around;
    return this.#around;
  }
}

/** A part's triangles where a view has moved them. An edge is named by the corner that it starts at. */
export class Sheet {
  constructor(
    readonly part: PartSurface,
    readonly offset: Vec3,
  ) {}

  corners(triangle: number): Vec3[] {
    return this.part.model.outlineOf(triangle).map((corner) => vec3.add(corner, this.offset));
  }

  /** Out of the body. */
  normal(triangle: number): Vec3 {
    const [a, b, c] = this.corners(triangle);
    return vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
  }

  middle(triangle: number): Vec3 {
    const [a, b, c] = this.corners(triangle);
    return vec3.lerp(vec3.lerp(a, b, 1 / 2), c, 1 / 3);
  }

  /** The same edge in the triangle on its other side, if there is one. */
  opposite(edge: number): number | undefined {
    const { model, around } = this.part;
    return ringOf(around, edge).find((other) => model.corners[other] !== model.corners[edge]);
  }
}
