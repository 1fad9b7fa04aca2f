import type { Material } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { checkTree } from "../tree.js";
import { Archive, partKey } from "./archive.js";
import { Materials } from "./materials.js";
import { meshOf } from "./mesh.js";
import { readParts } from "./model.js";
import type { ModelObject, Part, Reference } from "./part.js";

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
  const shapeOf = shapeReader(file, archive, observer);
  const add = async (parent: SceneNode, from: Part, reference: Reference): Promise<void> => {
    const object = resolve(from, reference);
    const { name, part, indices, components } = object;
    const shape = indices.length > 0 ? await shapeOf(object) : undefined;
    const node = parent.add(shape ? new SceneObject(shape.mesh, shape.materials, { name }) : new SceneNode({ name }));
    node.transform.setMatrix(reference.matrix);
    await observer.progress(1);
    for (const component of components) await add(node, part, component);
  };
  for (const item of root.build) await add(scene, root, item);
  scene.up = "z";
  scene.provenance = { format: "3MF", unit: UNITS.get(root.unit) };
  return scene;
}

/** Makes each object's mesh once, however many copies are on the plate. */
function shapeReader(file: InputFile, archive: Archive, observer: LoadObserver) {
  const library = new Materials(archive, observer);
  const shapes = new Map<ModelObject, { mesh: Mesh; materials: Material[] }>();
  let warned = false;
  return async (object: ModelObject) => {
    const known = shapes.get(object);
    if (known) return known;
    const { part, id } = object;
    const { mesh, materials: properties } = meshOf(object, part.properties, (group) => {
      const cause = `object ${id} uses a colour or material of group ${group} that is missing or broken`;
      if (!warned) observer.warn(`${archive.nameOf(part.path).name}: ${cause}`);
      warned = true;
    });
    checkLimit(file, "materials", properties.length);
    const materials: Material[] = [];
    for (const property of properties) materials.push(await library.of(property));
    shapes.set(object, { mesh, materials });
    return { mesh, materials };
  };
}
