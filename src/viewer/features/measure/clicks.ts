import * as vec4 from "../../../math/vec4.js";
import type { Click } from "../../commands/click.js";
import type { Probe } from "../../measure/probe.js";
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
  const [under, near] = [click.pick(), click.pick(SNAP_ROWS)];
  const { section } = click.options;
  const corner = near?.snapped ? near.point : undefined;
  return {
    ray: click.ray,
    reach: click.rowHeightAt(under?.point ?? corner ?? click.place()),
    point: under?.point,
    isOnCap: under?.isOnCap,
    corner,
    section: section && vec4.normalizePlane(section),
  };
}
