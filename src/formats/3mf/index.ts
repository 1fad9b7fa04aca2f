import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { Omissions } from "../omissions.js";
import type { InputFile } from "../reader.js";
import { ZipFolder } from "../zip/folder.js";
import { Assembler, type AssemblyMember, findUses } from "./assembly.js";
import { ModelParts } from "./model.js";
import { Negatives } from "./negatives.js";
import { readProject } from "./project.js";
import { Shapes } from "./shapes.js";
import { partKey } from "./xml.js";

const UNITS = new Map(
  Object.entries({ micron: "µm", millimeter: "mm", centimeter: "cm", inch: "in", foot: "ft", meter: "m" }),
);
const HONORED = /\/3dmanufacturing\/(core|material|production)\//;

export async function read3mf(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const archive = await ZipFolder.open(file, partKey);
  if ([...archive.files.keys()].some((path) => path.endsWith(".gcode"))) {
    const plate = await (await import("./plates.js")).readFirstPlate(file, observer);
    if (plate) return plate;
  }
  const omissions = new Omissions();
  const model = new ModelParts(archive, omissions, observer);
  const root = await model.readRoot();
  const project = await readProject(archive, observer);
  const uses = await findUses(file, model, root, project);
  const unknown = new Set(
    [...model.parts.values()].flatMap(({ required }) => required.filter((uri) => !HONORED.test(uri))),
  );
  if (unknown.size > 0) observer.warn(`${file.name}: shown without ${[...unknown].join(", ")}`);

  const scene = new Scene();
  const negatives = new Negatives(file, observer);
  const assembler = new Assembler(uses, new Shapes(archive, model, project, observer), negatives, omissions);
  for (const item of uses.items) {
    const member = await assembler.memberOf(item, 1);
    if (member) await place(member, scene, observer);
  }
  omissions.report(observer, scene.objects.length > 0);
  scene.provenance = { format: "3MF", unit: UNITS.get(root.unit) };
  return scene;
}

async function place(
  { assembly: { name, shape, members }, matrix }: AssemblyMember,
  parent: SceneNode,
  observer: LoadObserver,
): Promise<void> {
  const node = parent.add(shape ? new SceneObject(shape.mesh, shape.materials, { name }) : new SceneNode({ name }));
  node.transform.setMatrix(matrix);
  await observer.progress(1);
  for (const member of members) await place(member, node, observer);
}
