import { toRadians } from "../../../math/angle.js";
import type { Joint } from "../../../scene/joint.js";
import type { Command, Context, Controls } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import type { LiveView } from "../../state/live-view.js";
import { toDecimals } from "../../text/numbers.js";
import { keyName, muted, plain } from "../../text/spans.js";
import { asShown, assignments, byName, freeJoints, type JointValues, jointsSetBy } from "./options.js";

const TURN_STEP = toRadians(5);
/** From one limit of a sliding joint to the other. */
const SLIDE_STEPS = 20;
const AT_REST: JointValues = new Map();

const hasJoints = ({ live }: Context): true | string => freeJoints(live.scene).length > 0 || "the model has no joints";

function chosenIn({ scene, view }: LiveView): Joint | undefined {
  const free = freeJoints(scene);
  return free.find(({ settings }) => settings.name === view.chosenJoint) ?? free[0];
}

/** Returns a notice if a joint could not go as far as was asked. */
function move(live: LiveView, wanted: readonly [Joint, number][]): string | undefined {
  const joint = new Map([...(live.view.joint ?? []), ...byName(wanted)]);
  live.set({ joint, chosenJoint: wanted[0][0].settings.name });
  const stopped = wanted.find(([each, value]) => each.valueAmong(joint) !== value);
  return stopped && `${stopped[0].settings.name} is at its limit`;
}

const step = (name: string, help: string, key: string, way: 1 | -1): Command => ({
  name,
  help,
  keys: [key],
  isSuggested: true,
  when: hasJoints,
  run({ live }) {
    const joint = chosenIn(live) as Joint;
    const { slides, lower, upper } = joint.settings;
    const travel = Number.isFinite(upper - lower) ? upper - lower : live.scene.extent.sphere.radius;
    const from = joint.valueAmong(live.view.joint ?? AT_REST);
    return move(live, [[joint, from + way * (slides ? travel / SLIDE_STEPS : TURN_STEP)]]);
  },
});

const choose = (which: string, key: string, way: 1 | -1): Command => ({
  name: `${which}-joint`,
  help: `choose the ${which} joint`,
  keys: [key],
  when: hasJoints,
  run: ({ live }) => live.set({ chosenJoint: neighbor(freeJoints(live.scene), chosenIn(live), way)?.settings.name }),
});

export const jointControls: Controls = {
  commands: [
    {
      name: "joint",
      help: "set joints, as NAME=VALUE in degrees or metres",
      argument: assignments,
      completions: ({ live }: Context) => freeJoints(live.scene).map(({ settings }) => `${settings.name}=0`),
      run: ({ live }, text: string) => move(live, jointsSetBy(text, live.scene)),
    },
    step("joint-up", "move the joint forwards", ">", 1),
    step("joint-down", "move the joint back", "<", -1),
    choose("next", "}", 1),
    choose("previous", "{", -1),
  ],
  reading(live) {
    const joint = chosenIn(live);
    if (!joint) return [];
    const { name, slides } = joint.settings;
    const value = toDecimals(asShown(joint, joint.valueAmong(live.view.joint ?? AT_REST)), slides ? 4 : 1);
    const keys = [keyName("< >"), muted(" move  "), keyName("{ }"), muted(" choose")];
    return [[muted("joint "), plain(`${name} ${value}${slides ? " m" : "°"}  `), ...keys]];
  },
  printed: ({ scene, view: { joint: values } }) => ({
    joint:
      values &&
      freeJoints(scene)
        .filter(({ settings }) => values.has(settings.name))
        .map((joint) => `${joint.settings.name}=${toDecimals(asShown(joint, joint.valueAmong(values)), 6)}`),
  }),
};
