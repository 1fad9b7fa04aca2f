import { cube } from "../../../src/mesh/shapes.js";
import { SceneNode } from "../../../src/scene/node.js";
import { SceneObject } from "../../../src/scene/object.js";
import { Scene } from "../../../src/scene/scene.js";

/** Cubes 2 wide, 3 apart along x. A string is a part, and a list is an assembly's name and then what it holds. */
export function assembly(...members): Scene {
  const [scene, mesh] = [new Scene(), cube()];
  let count = 0;
  const add = (parent, member) => {
    if (typeof member === "string") {
      parent.add(new SceneObject(mesh, undefined, { name: member, position: [3 * count++, 0, 0] }));
      return;
    }
    const group = new SceneNode({ name: member[0] });
    parent.add(group);
    for (const inner of member.slice(1)) add(group, inner);
  };
  for (const member of members) add(scene, member);
  return scene;
}

export const cart = () => assembly("frame", ["axle", "rod", "nut", "nut"], ["axle", "rod", "nut"], "Lid [old]");

/** An OBJ with a group for each box, which is given by its name, its least corner and its size. */
export function boxesObj(boxes): string {
  const sides = ["-8 -6 -5 -7", "-8 -7 -3 -4", "-6 -2 -1 -5", "-8 -4 -2 -6", "-7 -5 -1 -3", "-4 -3 -1 -2"];
  const lines = boxes.flatMap(([name, corner, size]) => [
    `g ${name}`,
    ...[0, 1, 2, 3, 4, 5, 6, 7].map(
      (at) => `v ${corner.map((low, axis) => low + ((at >> axis) & 1) * size[axis]).join(" ")}`,
    ),
    ...sides.map((side) => `f ${side}`),
  ]);
  return `${lines.join("\n")}\n`;
}
