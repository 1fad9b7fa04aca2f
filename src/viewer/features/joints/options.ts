// Posing a robot. Each link is a part, which its joints carry away from where the file has it.

import { toDegrees, toRadians } from "../../../math/angle.js";
import * as mat4 from "../../../math/mat4.js";
import { Memos } from "../../../memo/memo.js";
import { type Joint, jointsOf, poseJoints } from "../../../scene/joint.js";
import type { PartLook, PartLooks } from "../../../scene/parts.js";
import { partsOf } from "../../../scene/parts.js";
import { SeparatePose } from "../../../scene/pose.js";
import type { Scene } from "../../../scene/scene.js";
import { indexNamed } from "../../options/named.js";
import { option, valued } from "../../options/option.js";
import * as parse from "../../options/parsers.js";
import type { Feature } from "../../view/feature.js";

/** By name, in radians or metres. */
export type JointValues = ReadonlyMap<string, number>;

const amount = parse.number(-1e9, 1e9);

/** One line may set several joints, so that a whole pose arrives in one frame. */
const assignmentsIn = (text: string): { name: string; value: number | undefined }[] =>
  text.split(/(?<==[^\s,=]{1,40})[\s,]+/).map((assignment) => {
    const at = assignment.lastIndexOf("=");
    return { name: assignment.slice(0, at), value: at > 0 ? amount.read(assignment.slice(at + 1)) : undefined };
  });

export const assignments: parse.Parser<string> = {
  expected: "a name and a number, as in elbow=90",
  read: (text) => (assignmentsIn(text).every(({ value }) => value !== undefined) ? text : undefined),
};

/** Those that the user can move. Robots that are compared have joints of one name, which move as one. */
export function freeJoints(scene: Scene): Joint[] {
  const first = new Map<string, Joint>();
  for (const joint of jointsOf(scene))
    if (!joint.follows && !first.has(joint.settings.name)) first.set(joint.settings.name, joint);
  return [...first.values()];
}

/** In degrees or metres. */
export const asShown = ({ settings }: Joint, value: number): number => (settings.slides ? value : toDegrees(value));

/** The joints that some text names, and the values that it asks for. It throws if one cannot be set. */
export function jointsSetBy(text: string, scene: Scene): [Joint, number][] {
  const free = freeJoints(scene);
  return assignmentsIn(text).map(({ name, value }) => {
    if (value === undefined) throw new Error(`joint must be ${assignments.expected}`);
    const leader = jointsOf(scene).find(({ settings }) => settings.name === name)?.follows?.leader;
    if (leader) throw new Error(`joint "${name}" mimics ${leader.settings.name}; set that one`);
    const joint =
      free[
        indexNamed(
          free.map(({ settings }) => settings),
          name,
          "joint",
        )
      ];
    return [joint, joint.settings.slides ? value : toRadians(value)];
  });
}

export const byName = (values: readonly [Joint, number][]): [string, number][] =>
  values.map(([{ settings }, value]) => [settings.name, value]);

const options = {
  joint: option<string | readonly string[], JointValues | undefined>({
    flag: {
      ...valued("Set a robot's joint, as NAME=VALUE in degrees or metres; may be repeated", assignments),
      repeats: true,
    },
    initial: (given, { scene }) =>
      given?.length ? new Map([given].flat().flatMap((text) => byName(jointsSetBy(text, scene)))) : undefined,
  }),
  /** The name of the joint that the keys move. */
  chosenJoint: option({ initial: (): string | undefined => undefined, isNotDrawn: true }),
};

const known = new Memos<JointValues, PartLooks>();

function motionsOf(scene: Scene, values: JointValues): PartLooks {
  const [pose, looks] = [new SeparatePose(), new Map<number, PartLook>()];
  poseJoints(scene, values, pose);
  for (const { index, pieces } of partsOf(scene)) {
    // The object itself may be scaled to nothing, which its link's frame never is.
    const { partOf } = pieces[0].object;
    const [rest, { matrix }] = [partOf.world, pose.worldOf(partOf)];
    if (matrix.some((value, at) => value !== rest.matrix[at]))
      looks.set(index, { motion: mat4.multiply(matrix, rest.inverse) });
  }
  return looks;
}

export const joints: Feature<typeof options> = {
  options,
  layout: ({ scene, view: { joint } }) => joint && known.of(joint, [partsOf(scene)], () => motionsOf(scene, joint)),
};
