import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { FormatError, type InputFile } from "../reader.js";
import { checkTree } from "../tree.js";
import { Archive, partKey } from "./archive.js";
import { readParts } from "./model.js";
import type { ModelObject, Part, Reference } from "./part.js";
import { readProject } from "./project.js";
import { Shapes } from "./shapes.js";

const UNITS = new Map(
  Object.entries({ micron: "µm", millimeter: "mm", centimeter: "cm", inch: "in", foot: "ft", meter: "m" }),
);
const HONORED = /\/3dmanufacturing\/(core|material|production)\//;

export async function read3mf(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const archive = await Archive.open(file);
  const parts = await readParts(file, archive, observer);
  const [root] = parts.values();
  const unknown = new Set([...parts.values()].flatMap(({ required }) => required.filter((uri) => !HONORED.test(uri))));
  if (unknown.size > 0) observer.warn(`${file.name}: shown without ${[...unknown].join(", ")}`);

  // Ids are each part's own.
  const resolve = (from: Part, { id, path }: Reference): ModelObject => {
    const part = (path && parts.get(partKey(path))) || from;
    const object = part.objects.get(id);
    if (!object) throw new FormatError(archive.nameOf(part.path), `object ${id} is used, but there is none`);
    return object;
  };
  checkTree(file, {
    roots: root.build.map((item) => resolve(root, item)),
    childrenOf: ({ part, components }) => components.map((component) => resolve(part, component)),
    contentOf: ({ indices }) => ({ triangles: indices.length / 3 }),
    nameOf: ({ id }) => `object ${id}`,
  });

  const scene = new Scene();
  const project = await readProject(archive, observer);
  const shapes = new Shapes(archive, project, observer);
  const add = async (parent: SceneNode, from: Part, reference: Reference, inherited: number): Promise<void> => {
    const object = resolve(from, reference);
    const { id, name, part, indices, components } = object;
    const sliced = part === root ? project.objects.get(id) : undefined;
    const filament = sliced?.filament || inherited;
    const shape = indices.length > 0 ? await shapes.of(object, sliced?.volumes ?? [], filament) : undefined;
    const node = parent.add(
      shape?.mesh.count ? new SceneObject(shape.mesh, shape.materials, { name }) : new SceneNode({ name }),
    );
    node.transform.setMatrix(reference.matrix);
    await observer.progress(1);
    for (const component of components) {
      const piece = sliced?.components.get(component.id);
      if (!piece || piece.role === "solid") await add(node, part, component, piece?.filament || filament);
    }
  };
  for (const item of root.build) await add(scene, root, item, 1);
  scene.up = "z";
  scene.provenance = { format: "3MF", unit: UNITS.get(root.unit) };
  return scene;
}
