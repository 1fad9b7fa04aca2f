import { centerOf, sizeOf } from "../../../math/bounds.js";
import type { Vec3 } from "../../../math/vec3.js";
import * as vec3 from "../../../math/vec3.js";
import { type Orbit, orbitAxes } from "../../../scene/orbit.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { counted } from "../../text/numbers.js";
import { keyName, muted, plain, strong } from "../../text/spans.js";
import { facing } from "../../view/moves.js";
import { chosenBox } from "./options.js";

const [CHANGES, OLD, NEW] = [0, 1, 2];

const isDiff = ({ live }: Context): true | string =>
  live.scene.versions.length > 0 || "no versions: rastty diff OLD NEW shows two";

/** The picture takes in this many times a change's size. */
const SURROUNDINGS = 2;
/** The camera goes round to a change that faces it by less than this cosine, and stops this many radians off square. */
const [IN_SIGHT, OBLIQUE] = [0.2, 0.45];

function turnedTo(orbit: Orbit, side: Vec3 | undefined): Orbit {
  if (!side || vec3.dot(side, orbitAxes(orbit).back) > IN_SIGHT) return orbit;
  const { right, up, back } = orbitAxes({ up: orbit.up, yaw: 0, pitch: 0 });
  const height = vec3.dot(side, up);
  if (Math.abs(height) > 0.9) return facing(orbit, orbit.yaw, Math.sign(height) * 2 * OBLIQUE);
  return facing(orbit, Math.atan2(vec3.dot(side, right), vec3.dot(side, back)) + OBLIQUE, Math.asin(height) + OBLIQUE);
}

/** Past either end of the list, the whole model shows again. */
const stepThrough = (name: string, help: string, key: string, step: number): Command => ({
  name,
  help,
  keys: [key],
  isSuggested: step > 0,
  when: ({ live }) => (live.scene.versions.at(0)?.changes.length ?? 0) > 0,
  run({ live }) {
    const [{ changes }] = live.scene.versions;
    const index = (live.view.change ?? (step > 0 ? -1 : changes.length)) + step;
    live.set({ change: changes[index] && index });
    const box = chosenBox(live.wantedShot);
    if (!box) return live.fit();
    const { stride, ...orbit } = turnedTo(live.view.orbit, changes[index].facing);
    const zoom = Math.max(1, (2 * orbit.radius) / (SURROUNDINGS * vec3.length(sizeOf(box))));
    live.glideTo({ orbit: { ...orbit, target: centerOf(box), zoom } });
  },
});

export const versionControls: Controls = {
  title: "Inspect",
  commands: [
    {
      name: "other-version",
      help: "show a diff's old model, or its new",
      isSuggested: true,
      keys: ["z"],
      when: isDiff,
      run: ({ live }) => live.set({ version: live.view.version === OLD ? NEW : OLD }),
    },
    {
      name: "changes",
      help: "show a diff's changes",
      isSuggested: true,
      keys: ["S-z"],
      when: isDiff,
      run: ({ live }) => live.set({ version: CHANGES }),
    },
    stepThrough("next-change", "go to a diff's next change", "n", 1),
    stepThrough("previous-change", "go to its previous change", "S-n", -1),
  ],
  reading({ scene, view }) {
    const [changes, ...sides] = scene.versions.map(({ name }, at) =>
      (at === view.version ? strong : muted)(`${name} `),
    );
    if (!changes) return [];
    const [{ changes: all }] = scene.versions;
    const { change: chosen = -1 } = view;
    const place = chosen < 0 ? counted(all.length, "change") : `change ${chosen + 1} of ${all.length}`;
    return [
      [keyName("Z "), changes, keyName(" z "), ...sides, ...(all.length > 0 ? [keyName(" n "), muted(place)] : [])],
      ...(all[chosen]?.lines.map((line, at) => [(at === 0 ? strong : plain)(line)]) ?? []),
    ];
  },
  legend: ({ scene, view }) => [...(scene.versions.at(view.version)?.key ?? [])],
};
