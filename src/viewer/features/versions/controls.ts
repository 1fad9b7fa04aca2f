import type { Box } from "../../../math/bounds.js";
import * as vec3 from "../../../math/vec3.js";
import { type Orbit, orbitAxes, orbitCamera } from "../../../scene/orbit.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { counted } from "../../text/numbers.js";
import { keyName, muted, plain, strong } from "../../text/spans.js";
import { closeUp, facing } from "../../view/moves.js";
import { sceneOptions } from "../../view/render-options.js";
import { chosenBox } from "./options.js";

const [CHANGES, OLD, NEW] = [0, 1, 2];

const isDiff = ({ live }: Context): true | string =>
  live.scene.versions.length > 0 || "no versions: rastty diff OLD NEW shows two";

/** In radians: where the camera goes if a change is hidden, as a turn from where it is and a pitch. Small moves are first. */
const OTHER_SIDES = [0.5, 1, 1.4, -0.5, -1, -1.4]
  .flatMap((pitch) => [0, 1, -1, 2].map((quarters) => [(quarters * Math.PI) / 2, pitch]))
  .sort(
    ([turnA, pitchA], [turnB, pitchB]) =>
      Math.abs(turnA) - Math.abs(turnB) + 3 * (Number(pitchA < 0) - Number(pitchB < 0)),
  );

/** Of an orbit about the middle of a box: the first side from which nothing is in front of that box. */
function inSight(orbit: Orbit, box: Box, { live, state }: Context): Orbit {
  const options = sceneOptions(live.wantedShot);
  const isClear = (from: Orbit): boolean => {
    // Without perspective the camera is outside the model, however near the change it has come.
    const camera = orbitCamera({ ...from, orthographic: true });
    const point = state.renderer.pick(live.scene, camera, { width: 33, height: 33 }, [16, 16], options)?.point;
    if (!point || vec3.dot(vec3.subtract(point, from.target), orbitAxes(from).back) <= 0) return true;
    return point.every((value, axis) => value >= box.min[axis] && value <= box.max[axis]);
  };
  return [orbit, ...OTHER_SIDES.map(([turn, pitch]) => facing(orbit, orbit.yaw + turn, pitch))].find(isClear) ?? orbit;
}

/** Past either end of the list, the whole model shows again. */
const stepThrough = (name: string, help: string, key: string, step: number): Command => ({
  name,
  help,
  keys: [key],
  isSuggested: step > 0,
  when: ({ live }) => (live.scene.versions.at(0)?.changes.length ?? 0) > 0,
  run(context) {
    const { live } = context;
    const [{ changes }] = live.scene.versions;
    const index = (live.view.change ?? (step > 0 ? -1 : changes.length)) + step;
    live.set({ change: changes[index] && index });
    const box = chosenBox(live.wantedShot, 0.005);
    if (!box) return live.fit();
    live.glideTo({ orbit: inSight(closeUp(live.view.orbit, box), box, context) });
  },
});

export const versionControls: Controls = {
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
