import type { TransformChanges } from "../../math/transform.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { quote } from "../scanner.js";
import type { XmlNode } from "../xml/document.js";
import { numbersOf } from "../xml/reader.js";

/** Far past any robot, and small enough that no chain of links overflows. Some files write a huge limit for none. */
const LARGEST = 1e15;

export const XACRO = "this is a xacro file, which rastty does not read; expand it with: xacro FILE > robot.urdf";

/** As many numbers as `usual` has, which stands in if the attribute or its element is missing. */
export function numbersAttribute(
  node: XmlNode | undefined,
  key: string,
  usual: readonly number[],
  most = LARGEST,
): readonly number[] {
  const text = node?.attribute(key)?.trim();
  if (!node || !text) return usual;
  const numbers = numbersOf(text);
  if (numbers.length === usual.length && numbers.every((value) => Math.abs(value) <= most)) return numbers;
  if (/\$[{(]/.test(text)) throw node.fault(XACRO);
  throw node.fault(`${key}=${quote(text)} must be ${usual.length > 1 ? `${usual.length} numbers` : "a number"}`);
}

export const numberAttribute = (node: XmlNode | undefined, key: string, usual: number, most?: number): number =>
  numbersAttribute(node, key, [usual], most)[0];

export const vectorAttribute = (node: XmlNode | undefined, key: string, usual: Vec3): Vec3 =>
  vec3.at(numbersAttribute(node, key, usual), 0);

/** Roll, pitch and yaw are about the fixed x, y and z, in that order. */
export function originOf(node: XmlNode): TransformChanges {
  const origin = node.find("origin");
  return {
    position: vectorAttribute(origin, "xyz", vec3.ZERO),
    rotation: vectorAttribute(origin, "rpy", vec3.ZERO),
    order: "xyz",
  };
}
