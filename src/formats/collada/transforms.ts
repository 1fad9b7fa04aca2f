import { toRadians } from "../../math/angle.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { Camera } from "../../scene/camera.js";
import { FARTHEST } from "../limits.js";
import type { Omissions } from "../omissions.js";
import type { XmlNode } from "../xml/document.js";

type Step = readonly [size: number, matrixOf: (numbers: Float64Array) => Mat4];

const ROWS: Step = [16, (numbers) => mat4.transpose([...numbers])];
const STEPS = new Map<string, Step>([
  ["matrix", ROWS],
  ["bind_shape_matrix", ROWS],
  ["translate", [3, (numbers) => mat4.translation(vec3.at(numbers, 0))]],
  ["scale", [3, (numbers) => mat4.scaling(vec3.at(numbers, 0))]],
  ["rotate", [4, (numbers) => mat4.rotationAbout(vec3.at(numbers, 0), toRadians(numbers[3]))]],
  [
    "lookat",
    [
      9,
      (rows) => new Camera({ position: vec3.at(rows, 0), target: vec3.at(rows, 1), up: vec3.at(rows, 2) }).world.matrix,
    ],
  ],
]);

const isInRange = (value: number): boolean => Math.abs(value) <= FARTHEST;

/** The product of the transforms in a node or a skin, in the order in which they are written. */
export function matrixOf(node: XmlNode, omissions: Omissions): Mat4 {
  let matrix = mat4.IDENTITY;
  for (const child of node.children) {
    if (child.name === "skew") omissions.add("placements", () => child.fault("<skew> is not read"));
    const step = STEPS.get(child.name);
    if (!step) continue;
    const numbers = child.numbers();
    const isSound = numbers.length === step[0] && numbers.every(isInRange);
    const product = isSound ? mat4.multiply(matrix, step[1](numbers)) : undefined;
    if (product?.every(isInRange)) matrix = product;
    else omissions.add("placements", () => child.fault(`<${child.name}> needs ${step[0]} finite numbers`));
  }
  return matrix;
}
