import type { Vec3 } from "../../math/vec3.js";
import type { Part } from "../../scene/parts.js";
import type { Steps } from "../../threads/steps.js";
import type { Drawing } from "../drawing.js";
import type { KindCost, Viewing } from "../plan.js";
import type { Pass } from "../view/pass.js";

/** All that the renderer does with one kind of geometry. */
export interface Kind {
  /** Uploads whatever a view needs that is not there yet. It yields before any work, and not at all if there is none. */
  upload?(view: Viewing): Steps<void>;
  /** For a resident scene that is up to date. */
  cost(view: Viewing): KindCost;
  /** Draws what the pass's camera sees and its planes leave, tested against the depths that are on the canvas. */
  draw(drawing: Drawing, pass: Pass): void;
  /** `spots` are the pixels around a click that show this kind, nearest first. The first result is for the first. */
  pick(drawing: Drawing, spots: readonly Spot[]): Found[];
}

export interface Spot {
  /** What the pixel shows, in the world. */
  readonly point: Vec3;
  readonly pixelsAway: number;
  /** The id of the triangle there, unless something else is in front of it. */
  readonly id: number | undefined;
}

/** A piece of geometry at a spot. */
export interface Found {
  /** A vertex of it that a click may snap to, and how far that is from the click, if not as far as its centre. */
  readonly vertex?: Vec3;
  readonly pixelsAway?: number;
  /** What a click on a point of it has picked. */
  describe(point: Vec3): Omit<Picked, "snapped">;
}

export interface Picked {
  /** In the world. */
  readonly point: Vec3;
  /** Whether it is a vertex. */
  readonly snapped: boolean;
  readonly part: Part | undefined;
  /** It is on the face that closes a section. */
  readonly isOnCap?: boolean;
  /** The corners of the triangle there, in the world; none on any other kind of geometry. */
  readonly triangle?: readonly Vec3[] | undefined;
}

/** The item for which a measure is least. There must be one. */
export function least<Item>(items: readonly Item[], measure: (item: Item) => number): Item {
  const measures = items.map(measure);
  return items[measures.reduce((best, value, index) => (value < measures[best] ? index : best), 0)];
}
