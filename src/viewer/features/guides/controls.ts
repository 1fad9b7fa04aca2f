import { AXIS_NAMES } from "../../../math/vec3.js";
import type { Controls } from "../../commands/command.js";
import { toggle } from "../../commands/option-commands.js";
import { AXIS_COLORS } from "../../text/legend.js";
import { unitOf } from "../../text/numbers.js";
import { muted, plain } from "../../text/spans.js";
import { extentOf } from "../../view/looks.js";
import { gridStep, markerPoint } from "./options.js";

export const guideControls: Controls = {
  commands: [toggle("grid", "S-g", "grid"), toggle("axes", "S-a", "axes")],
  reading({ shot }) {
    if (!shot.view.grid) return [];
    return [[muted("grid "), plain(`${Number(gridStep(extentOf(shot)).toPrecision(1))}${unitOf(shot.scene)}`)]];
  },
  marks: ({ view: { axes, orbit } }, viewport) =>
    (axes ? AXIS_NAMES : []).map((axis) => ({
      at: markerPoint(orbit, viewport, axis, 1.3),
      text: axis,
      style: { foreground: AXIS_COLORS[axis], bold: true },
    })),
};
