import { Effect, Frame } from "../../kernel/layout.js";
import type { Steps } from "../../threads/steps.js";
import type { Drawing } from "../drawing.js";
import { type FramePlan, type KindCost, type KindName, planFrame, type Viewing } from "../plan.js";
import type { Pass } from "../view/pass.js";
import type { Kind } from "./kind.js";
import { lines } from "./lines/index.js";
import { points } from "./points/index.js";
import { splats } from "./splats/index.js";
import { triangles } from "./triangles/index.js";

/** In the order of drawing. Triangles come first, since they hide the rest, and splats last, since they blend with it. */
export const KINDS: Readonly<Record<KindName, Kind>> = { triangles, lines, points, splats };
const NAMES = Object.keys(KINDS) as KindName[];

/** The kinds that have something to draw in a frame. */
export const kindsIn = ({ kinds }: FramePlan): Kind[] =>
  NAMES.filter((name) => kinds[name].count > 0).map((name) => KINDS[name]);

/** Draws all but the triangles, after the pass's surfaces have been found. */
export function drawOtherKinds(drawing: Drawing, pass: Pass): void {
  for (const kind of kindsIn(drawing.plan)) if (kind !== triangles) kind.draw(drawing, pass);
}

/** Fills the underlay with just what the nearest surfaces hide, for the rays that get through those. */
export function drawBehindGlass(drawing: Drawing, pass: Pass): void {
  const { heap, plan, canvas } = drawing;
  if (!plan.hasUnderlay || !plan.hasGlass) return;
  heap.setInt(Frame.effects, plan.effects | Effect.hiddenOnly);
  canvas.drawOnUnderlay(() => drawOtherKinds(drawing, pass));
  heap.setInt(Frame.effects, plan.effects);
}

/** Uploads what a view needs of every kind. It yields before any work, and not at all if there is none. */
export function* uploadKinds(view: Viewing): Steps<void> {
  view.resident.posed.follow(view.options, view.style);
  for (const name of NAMES) yield* KINDS[name].upload?.(view) ?? [];
}

/** Call it straight after `uploadKinds` has ended, before any other view can change the scene's records. */
export function planView(view: Viewing): FramePlan {
  view.resident.update(view.options, view.style);
  const costs = {} as Record<KindName, KindCost>;
  for (const name of NAMES) costs[name] = KINDS[name].cost(view);
  return planFrame(view, costs);
}
