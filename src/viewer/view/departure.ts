import { type Features, valuesIn } from "./feature.js";
import { nearestTurn } from "./moves.js";
import type { View } from "./view.js";

/** A glide between two steps is this much slower than one that a key steers, so that an audience can follow it. */
export const STEP_PACE = 0.3;

/** Where the glide to a step's view starts: that view, with the camera, the light and the rest placed as in the last. */
export function departure(last: View, next: View, { fields }: Features): View {
  const [from, to] = [last.orbit, next.orbit];
  if (from.up !== to.up) return next;
  const rows = fields.filter(([name, { glides }]) => glides && last[name] !== undefined && next[name] !== undefined);
  const [yaw, pitch] = [nearestTurn(to.yaw, from.yaw), nearestTurn(to.pitch, from.pitch)];
  return {
    ...next,
    ...valuesIn(last, rows),
    orbit: { ...from, yaw, pitch },
    lightTurn: [nearestTurn(next.lightTurn[0], last.lightTurn[0]), nearestTurn(next.lightTurn[1], last.lightTurn[1])],
  };
}
