import type { PartPoint, Probe } from "../../../inspect/measure/probe.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import type { Vec4 } from "../../../math/vec4.js";
import * as vec4 from "../../../math/vec4.js";
import type { Picked } from "../../../render/pick.js";
import type { Click } from "../../commands/click.js";
import type { LiveView } from "../../state/live-view.js";
import { endsOf, findingsIn } from "./measurement.js";

const SNAP_ROWS = 1.5;

/** Adds a second click to a first, or starts again. */
export function measureAt(live: LiveView, click: Click): void {
  const { measured = [] } = live.view;
  const findings = findingsIn(live.shot);
  // A click that found nothing is forgotten.
  const kept = measured.filter((_, at) => !findings || endsOf([findings[at]]).length > 0);
  live.set({ measured: [...(kept.length === 1 ? kept : []), probeOf(click)] });
}

function probeOf(click: Click): Probe {
  const { explode, member } = click.shot.view;
  const [under, near] = [click.pick(), click.pick(SNAP_ROWS)];
  const { clipPlanes = [], parts } = click.options;
  // Of several cuts, the one that matters is that which the click is on, or nearest to.
  const away = (plane: Vec4): number => Math.abs(vec4.dot(plane, vec4.fromPoint(under?.point ?? click.ray.origin)));
  const [section] = clipPlanes.map(vec4.normalizePlane).sort((a, b) => away(a) - away(b));
  const corner = near?.snapped ? near : undefined;
  const offsetOf = (picked: Picked | undefined): Vec3 => parts?.get(picked?.part?.index ?? -1)?.offset ?? vec3.ZERO;
  const assembled = (picked: Picked | undefined): PartPoint | undefined =>
    picked && { position: vec3.subtract(picked.point, offsetOf(picked)), part: picked.part?.index };
  return {
    ray: click.ray,
    reach: click.rowHeightAt((under ?? corner)?.point ?? click.place()),
    point: assembled(under),
    offset: offsetOf(under),
    explode,
    member,
    isOnCap: under?.isOnCap,
    corner: assembled(corner),
    section,
  };
}
