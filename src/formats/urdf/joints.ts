import * as vec3 from "../../math/vec3.js";
import { Joint } from "../../scene/joint.js";
import { SceneNode } from "../../scene/node.js";
import { quote } from "../scanner.js";
import type { XmlNode } from "../xml/document.js";
import { numberAttribute, vectorAttribute } from "./values.js";

const MOVING = ["revolute", "continuous", "prismatic"];
/** The last two have several values each, and stay at their origins. */
const HELD = ["fixed", "floating", "planar"];
const LONGEST_MIMICRY = 16;

/** What lies between a joint's origin and its child link. */
export function readJoint(element: XmlNode): SceneNode {
  const [name, type] = ["name", "type"].map((key) => element.attribute(key) ?? "");
  if (HELD.includes(type)) return new SceneNode();
  if (!MOVING.includes(type)) throw element.fault(`joint ${quote(name)} has the unknown type ${quote(type)}`);
  const axis = vectorAttribute(element.find("axis"), "xyz", vec3.AXES.x);
  if (vec3.length(axis) === 0) return new SceneNode();
  const limit = type === "continuous" ? undefined : element.find("limit");
  const ends = limit
    ? ["lower", "upper"].map((key) => numberAttribute(limit, key, 0, Infinity))
    : [-Infinity, Infinity];
  const [lower, upper] = [Math.min(...ends, 1e15), Math.max(...ends, -1e15)];
  return new Joint({ name, slides: type === "prismatic", axis: vec3.normalize(axis), lower, upper });
}

/** Has each joint with a <mimic> follow the joint at the end of its chain. */
export function joinMimics(joints: ReadonlyMap<XmlNode, SceneNode>): void {
  const byName = new Map([...joints.keys()].map((element) => [element.attribute("name"), element]));
  for (const [element, joint] of joints) {
    if (!(joint instanceof Joint) || !element.find("mimic")) continue;
    let [last, multiplier, offset] = [element, 1, 0];
    for (let mimic = last.find("mimic"), steps = 1; mimic; mimic = last.find("mimic"), steps++) {
      const next = byName.get(mimic.attribute("joint"));
      if (!next) throw mimic.fault(`joint ${quote(mimic.attribute("joint") ?? "")} is not defined`);
      if (steps > LONGEST_MIMICRY)
        throw element.fault(`joints mimic each other in a circle, or in a chain of over ${LONGEST_MIMICRY}`);
      offset += multiplier * numberAttribute(mimic, "offset", 0);
      multiplier *= numberAttribute(mimic, "multiplier", 1, 1e6);
      last = next;
    }
    const leader = joints.get(last);
    if (leader instanceof Joint) joint.follows = { leader, multiplier, offset };
  }
}
