import type { Box } from "../../../math/bounds.js";
import * as vec3 from "../../../math/vec3.js";
import { AXIS_NAMES } from "../../../math/vec3.js";
import { rounded, roundStep } from "../../../scene/digits.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { applySettings, neighbor } from "../../commands/option-commands.js";
import { printedLength, unitOf } from "../../text/numbers.js";
import { keyName, muted, plain } from "../../text/spans.js";
import { extentOf } from "../../view/looks.js";
import type { Section } from "./options.js";
import { flipped, nearSide } from "./options.js";
import { sectionPlacePanel } from "./panel.js";

/** The longest step, as a fraction of the model's length. */
const STEP = 0.05;

const hasSection = ({ live }: Context): true | string => live.view.section !== undefined || "no section: c makes one";

/** To the next round coordinate on its axis, but not out of the box. */
export function movedSection(cut: Section, { min, max }: Box, way: 1 | -1, strength: number): Section {
  const [least, greatest] = [min, max].map((corner) => vec3.dot(vec3.AXES[cut.axis], corner));
  if (!(greatest > least)) return cut;
  // A model a rounding error short of a round length takes that length's steps.
  const step = roundStep(1.001 * strength * STEP * (greatest - least));
  const steps = way * (Math.floor((way * cut.position) / step + 0.01) + 1);
  const position = Number((steps * step).toPrecision(15));
  return { ...cut, position: Math.min(greatest, Math.max(least, position)) };
}

const move = (name: string, key: string, way: 1 | -1): Command => ({
  name: `section-${name}`,
  help: `move the section ${name}`,
  keys: [key],
  when: hasSection,
  run({ live, strength }) {
    const { section } = live.view;
    live.glideTo({ section: section && movedSection(section, extentOf(live.wantedShot).box, way, strength) });
  },
});

export const sectionControls: Controls = {
  commands: [
    {
      name: "next-section",
      help: "cut across x, y, z, or not at all",
      keys: ["c"],
      run({ live }) {
        const axis = neighbor([undefined, ...AXIS_NAMES], live.view.section?.axis);
        applySettings(live, { section: axis && { axis } });
      },
    },
    {
      name: "flip-section",
      help: "keep the section's other side",
      isSuggested: true,
      keys: ["S-c"],
      when: hasSection,
      run: ({ live }) => live.set({ section: live.view.section && flipped(live.view.section) }),
    },
    move("down", "[", -1),
    move("up", "]", 1),
    {
      name: "place-section",
      help: "type a section's place",
      keys: ["y"],
      run: (context) => context.panel.toggle("section", () => sectionPlacePanel(context)),
    },
  ],
  reading({ scene, shown: { section } }) {
    if (!section) return [];
    const place = `${section.axis} = ${rounded(section.position, scene.extent.sphere.radius, 5)}${unitOf(scene)}  `;
    return [[muted("section "), plain(place), keyName("[ ]"), muted(" move  "), keyName("y"), muted(" type")]];
  },
  printed({ scene, view: { section, orbit } }) {
    if (!section) return {};
    return {
      section: `${section.axis}=${printedLength(section.position, scene.extent.sphere.radius / 100)}`,
      flipSection: section.removes !== nearSide(orbit, section.axis) || undefined,
    };
  },
};
