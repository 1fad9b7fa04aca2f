// Front, top, side and isometric views at one scale.

import type { Orbit } from "../../../scene/orbit.js";
import { offUnlessGiven, onOrOff, option } from "../../options/option.js";
import type { Feature, Pane, Shot } from "../../view/feature.js";
import { extentOf } from "../../view/looks.js";

const options = {
  drawing: option({
    flag: onOrOff("Show front, top, side and isometric views, with dimensions"),
    initial: offUnlessGiven,
    keptOnTab: true,
  }),
};

const ISOMETRIC = { yaw: Math.PI / 4, pitch: Math.atan(Math.SQRT1_2) };

/** The layout is no part of start-up. Until it has loaded, the sheet is one pane. */
let sheet: typeof import("./sheet.js") | undefined;
const BLANK_SHEET: Pane[] = [{ name: "", area: [0, 0, 1, 1] }];

async function loadSheet(): Promise<void> {
  sheet = await import("./sheet.js");
}

/** At zoom 1 the views fill the sheet. */
function centered(shot: Shot): Orbit {
  const { center: target, radius } = extentOf(shot).sphere;
  const { stride, ...orbit } = shot.view.orbit;
  return { ...orbit, target, radius, zoom: 1 };
}

export const drawing: Feature<typeof options> = {
  options,
  applied({ drawing: isAsked, yaw, pitch, zoom = 1, target, spin = 0, outline = true }, shot) {
    if (!isAsked) return {};
    const whole = centered(shot);
    const orbit = {
      ...whole,
      yaw: yaw === undefined ? ISOMETRIC.yaw : whole.yaw,
      pitch: pitch === undefined ? ISOMETRIC.pitch : whole.pitch,
      target: target ?? whole.target,
      zoom,
    };
    return { orbit, fills: zoom === 1 && !target, camera: undefined, spin, outline };
  },
  unused({ view }) {
    const reason = view.drawing && "a drawing has its own cameras, without perspective";
    return reason ? { fov: reason, ortho: reason, distance: reason, camera: reason } : {};
  },
  fitted: (shot) => (shot.view.drawing ? centered(shot) : undefined),
  panes: (shot, viewport) =>
    shot.view.drawing ? (sheet?.sheetOf(shot, viewport, ISOMETRIC) ?? BLANK_SHEET) : undefined,
  loadPanes: (view) => (view.drawing && !sheet ? loadSheet() : undefined),
};
