import { toHex } from "../../../image/color.js";
import { membersOf } from "../../../scene/comparison.js";
import type { Controls } from "../../commands/command.js";
import { colorOfMember, isTinted } from "./options.js";

export const compareControls: Controls = {
  commands: [],
  legend: (shot) =>
    isTinted(shot)
      ? membersOf(shot.scene).map(({ name }, at) => ({ color: toHex(colorOfMember(at)), text: name }))
      : [],
};
