// The outline of a section, at true scale.

import { capsOf } from "../../inspect/section/caps.js";
import { outlinesOf } from "../../inspect/section/outlines.js";
import * as vec3 from "../../math/vec3.js";
import { rounded } from "../../scene/digits.js";
import { orbitAxes } from "../../scene/orbit.js";
import { millimetresIn } from "../../scene/units.js";
import { section } from "../../viewer/features/section/options.js";
import { layoutOf, poseOf } from "../../viewer/view/looks.js";
import type { Encoder } from "./encoder.js";

/** The front, the right side and the top. One of them faces each axis. */
const SIDES = [
  { yaw: 0, pitch: 0 },
  { yaw: Math.PI / 2, pitch: 0 },
  { yaw: 0, pitch: Math.PI / 2 },
];

/** XML cannot hold controls or lone surrogates, even as references. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One unit is a millimetre, which a model without a unit is taken to be in. Each part is a path. */
export const encodeSvg: Encoder = async function* (clip) {
  const shot = await clip.shotAt?.(0);
  const [cut, plane] = [shot?.view.section, shot && section.clipPlane?.(shot.view)];
  if (!shot || !cut || !plane) throw new Error("an .svg holds the section of one model; put {name} in the output");
  const { scene, view } = shot;
  const views = SIDES.map((side) => orbitAxes({ ...side, up: view.orbit.up }));
  const { right, up } = views.find(({ back }) => Math.abs(vec3.dot(back, vec3.AXES[cut.axis])) > 0.5) ?? views[0];
  const scale = millimetresIn(scene.provenance?.unit) ?? 1;
  const caps = capsOf(scene, poseOf(shot), plane, layoutOf(shot));
  const outlines = [...outlinesOf(caps, vec3.scale(right, scale), vec3.scale(up, -scale))].sort(
    ([a], [b]) => (a?.index ?? 0) - (b?.index ?? 0),
  );
  const points = outlines.flatMap(([, loops]) => loops.flat());
  if (points.length === 0) throw new Error(`the section at ${cut.axis}=${cut.position} cuts no closed body`);

  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    return [low, points.reduce((most, point) => Math.max(most, point[axis] - low), 0)];
  });
  const size = Math.max(width, height);
  const text = (value: number): number => rounded(value, size, 7);
  const paths = outlines.map(([part, loops]) => {
    const data = loops.map((loop) => `M${loop.map((point) => point.map(text).join(",")).join(" L")} Z`).join(" ");
    return `  <path d="${data}"${part?.name ? `><title>${escaped(part.name)}</title></path>` : "/>"}\n`;
  });
  yield `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="${text(width)}mm" height="${text(height)}mm" viewBox="${[left, top, width, height].map(text).join(" ")}" overflow="visible" fill="none" fill-rule="evenodd" stroke="black" stroke-width="${rounded(size / 500, size / 500, 1)}">
${paths.join("")}</svg>
`;
};
