// A robot: a tree of links, joined by joints. Lengths are in metres, and z is up.
import { poseJoints } from "../../scene/joint.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { IN_PLACE } from "../../scene/pose.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { Omissions } from "../omissions.js";
import type { Includer, InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { checkTree } from "../tree.js";
import { readDocument, type XmlNode } from "../xml/document.js";
import { joinMimics, readJoint } from "./joints.js";
import { originOf, XACRO } from "./values.js";
import { Visuals } from "./visuals.js";

interface Link {
  readonly name: string;
  readonly element: XmlNode;
  /** It has no name, so that the links beyond it are not taken for its own parts. */
  readonly frame: SceneNode;
  readonly children: Link[];
  /** The one that it hangs from. */
  joint?: XmlNode;
}

export async function readUrdf(file: InputFile, observer: LoadObserver, readModel: Includer): Promise<Scene> {
  const robot = await readDocument(file, "robot", () => observer.progress(0));
  const macro = robot.descendants().find(({ element }) => element.namespace?.includes("xacro"));
  if (macro) throw macro.fault(XACRO);
  const links = readLinks(robot);
  const roots = links.filter(({ joint }) => !joint);
  const nameOf = ({ name }: Link): string => `link ${quote(name)}`;
  checkTree(file, { roots, childrenOf: ({ children }) => children, contentOf: () => ({}), nameOf });

  const [scene, joints] = [new Scene(), new Map<XmlNode, SceneNode>()];
  const hang = ({ joint, frame, children }: Link, parent: SceneNode): void => {
    const above = joint ? parent.add(new SceneNode(originOf(joint))).add(readJoint(joint)) : parent;
    if (joint) joints.set(joint, above);
    above.add(frame);
    for (const child of children) hang(child, frame);
  };
  for (const root of roots) hang(root, scene);
  const stray = links.find(({ frame }) => !frame.parent);
  if (stray) throw stray.element.fault(`${nameOf(stray)} hangs from a circle of joints`);
  joinMimics(joints);
  poseJoints(scene, new Map(), IN_PLACE);

  const omissions = new Omissions();
  let done = 0;
  const steady = { ...stage(observer, 0, 1), progress: () => observer.progress(done / links.length) };
  const visuals = new Visuals(file, robot, steady, omissions, readModel);
  // A robot that was written only to be simulated is drawn by the shapes that it collides with.
  const shown = links.some(({ element }) => element.find("visual")) ? "visual" : "collision";
  for (const { name, element, frame } of links) {
    await observer.progress(done++ / links.length);
    const part = frame.add(new SceneNode({ name }));
    for (const visual of element.all(shown)) {
      for (const { mesh, materials, matrix } of await visuals.piecesOf(visual)) {
        if (!matrix.every(Number.isFinite)) throw visual.fault("a shape is scaled past any finite size");
        const object = part.add(new SceneObject(mesh, materials, { name }));
        object.transform.setMatrix(matrix);
        object.partOf = part;
      }
    }
  }
  // Many packages are published with none of the pictures that their meshes name, and are meant to look plain.
  if (scene.objects.some(({ materials }) => materials.some(({ texture }) => texture)))
    for (const message of visuals.missingTextures) observer.warn(message);
  omissions.report(observer, scene.objects.length > 0);
  scene.provenance = { format: "URDF", unit: "m", objects: new Set(scene.objects.map(({ partOf }) => partOf)).size };
  return scene;
}

function readLinks(robot: XmlNode): Link[] {
  const links = new Map<string, Link>();
  for (const element of robot.all("link")) {
    const name = element.attribute("name") ?? "";
    if (links.has(name)) throw element.fault(`there are two links called ${quote(name)}`);
    links.set(name, { name, element, frame: new SceneNode(), children: [] });
  }
  for (const joint of robot.all("joint")) {
    const [parent, child] = ["parent", "child"].map((role) => {
      const name = joint.find(role)?.attribute("link") ?? "";
      const link = links.get(name);
      if (!link) throw joint.fault(`a joint's ${role} is link ${quote(name)}, which is not defined`);
      return link;
    });
    if (child.joint) throw joint.fault(`link ${quote(child.name)} is the child of two joints`);
    child.joint = joint;
    parent.children.push(child);
  }
  return [...links.values()];
}
