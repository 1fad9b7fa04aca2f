// COLLADA 1.4 and 1.5. Coordinates stay in the file's own axes, and in its own unit if that has a name, or else in metres.

import { toRadians } from "../../math/angle.js";
import { centerOf, EMPTY_BOX, union } from "../../math/bounds.js";
import type { Mat4 } from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { CLAY, type Material, VERTEX_COLORED } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { unitOfLength } from "../../scene/units.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import { stage } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import { Omissions } from "../omissions.js";
import type { InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { Textures } from "../textures.js";
import { checkTree } from "../tree.js";
import { readDocument, type XmlNode } from "../xml/document.js";
import { numberOf } from "../xml/reader.js";
import { type ColladaShape, readColladaGeometry } from "./geometry.js";
import { Library, nameOf } from "./library.js";
import { lightOfElement } from "./lights.js";
import { loadMaterial, pathOfImage } from "./materials.js";
import { matrixOf } from "./transforms.js";

/** A skin may bend a morph, which in its turn names the geometry. */
const MOST_CONTROLLERS = 2;

interface Instance {
  readonly mesh: Mesh;
  /** By the mesh's material indices. */
  readonly materials: readonly (XmlNode | undefined)[];
  /** For a skin: where it was bound, in the world. Its node has no say in that. */
  readonly bound?: Mat4;
}

/** What a node holds, read once however often it is used. */
interface Contents {
  readonly matrix: Mat4;
  readonly children: readonly XmlNode[];
  readonly instances: readonly Instance[];
  readonly fovs: readonly number[];
  readonly lights: readonly XmlNode[];
}

export async function readCollada(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const root = await readDocument(file, "COLLADA", stage(observer, 0, 0.4).progress);
  const library = new Library(root, new Omissions());
  for (const image of root.all("library_images").flatMap(({ children }) => children)) {
    const path = pathOfImage(image);
    if (path) file.mention(path);
  }
  const top =
    library.find("visual_scene", root.find("scene", "instance_visual_scene")?.attribute("url")) ??
    root.find("library_visual_scenes", "visual_scene");
  if (!top) throw root.fault("the file has no visual scene");
  const nodes = await readNodes(top, library, stage(observer, 0.4, 0.9));
  const contentsOf = (node: XmlNode): Contents => nodes.get(node) as Contents;
  checkTree(file, {
    roots: [top],
    childrenOf: (node) => contentsOf(node).children,
    nameOf: (node) => `node ${quote(nameOf(node))}`,
    contentOf(node) {
      const { fovs, lights, instances } = contentsOf(node);
      const amounts = { triangles: 0, lines: 0, points: 0, nodes: fovs.length + lights.length };
      for (const { mesh } of instances) {
        amounts[mesh.primitive] += mesh.count;
        amounts.nodes++;
      }
      return amounts;
    },
  });
  const materials = await readMaterials(file, [...nodes.values()], library, stage(observer, 0.9, 1));

  const [scene, viewpoints] = [new Scene(), [] as Viewpoint[]];
  const metres = numberOf(root.find("asset", "unit")?.attribute("meter"));
  const unit = unitOfLength(metres);
  const world = scene.add(new SceneNode({ scale: !unit && metres > 1e-30 && metres < 1e30 ? metres : 1 }));
  const lamps: [XmlNode, SceneNode][] = [];
  const build = (element: XmlNode, parent: SceneNode): void => {
    const { matrix, children, instances, fovs, lights } = contentsOf(element);
    const name = nameOf(element);
    const node = element === top ? parent : parent.add(new SceneNode({ name }));
    if (element !== top) node.transform.setMatrix(matrix);
    for (const { mesh, materials: own, bound } of instances) {
      const plain = mesh.attributes.colors ? VERTEX_COLORED : CLAY;
      const chosen = own.map((material) => materials.get(material) ?? plain);
      const object = (bound ? world : node).add(new SceneObject(mesh, chosen, { name }));
      if (bound) object.transform.setMatrix(bound);
      object.partOf = node;
    }
    for (const fov of fovs) viewpoints.push({ name, node, fov });
    for (const light of lights) lamps.push([light, node]);
    for (const child of children) build(child, node);
  };
  build(top, world);
  const middle = centerOf(scene.objects.map(({ worldBounds }) => worldBounds).reduce(union, EMPTY_BOX));
  for (const [element, node] of lamps) {
    const light = lightOfElement(element, vec3.distance(node.world.position, middle));
    if (light) node.add(light);
  }

  const channel = root
    .find("library_animations")
    ?.descendants()
    .find(({ name }) => name === "channel");
  if (channel) library.omissions.add("animations", () => channel.fault("COLLADA's animations are not played"));
  library.omissions.report(observer, scene.objects.length > 0);
  scene.provenance = {
    format: "COLLADA",
    unit: unit ?? "m",
    objects: new Set(scene.objects.map(({ partOf }) => partOf)).size,
  };
  scene.up =
    (["x", "z"] as const).find((axis) => root.find("asset", "up_axis")?.text[0]?.toLowerCase() === axis) ?? "y";
  scene.viewpoints = viewpoints;
  return scene;
}

/** Every node that `top` leads to. */
async function readNodes(top: XmlNode, library: Library, observer: LoadObserver): Promise<Map<XmlNode, Contents>> {
  const { omissions } = library;
  const [found, nodes, geometries] = [new Set([top]), new Map<XmlNode, Contents>(), new Map<XmlNode, ColladaShape[]>()];
  const missing = (instance: XmlNode): [] => {
    omissions.add("instances", () => instance.fault(`${quote(instance.attribute("url") ?? "")} is not in this file`));
    return [];
  };
  for (const node of found) {
    const instances: Instance[] = [];
    for (const instance of [...node.all("instance_geometry"), ...node.all("instance_controller")]) {
      await observer.progress(nodes.size / found.size);
      const { geometry, bound } = geometryOf(instance, library);
      const shapes = geometry
        ? getOrMake(geometries, geometry, () => readColladaGeometry(geometry, library))
        : missing(instance);
      const bindings = instance.find("bind_material", "technique_common")?.all("instance_material") ?? [];
      const targets = new Map(bindings.map((binding) => [binding.attribute("symbol"), binding.attribute("target")]));
      // Where a symbol is not bound, it is usually the material's own id.
      const materialOf = (symbol: string) => library.find("material", targets.get(symbol) ?? symbol);
      for (const { mesh, symbols } of shapes) instances.push({ mesh, materials: symbols.map(materialOf), bound });
    }
    const used = node.all("instance_node").flatMap((use) => library.find("node", use.attribute("url")) ?? missing(use));
    const children = [...node.all("node"), ...used];
    const fovs = node
      .all("instance_camera")
      .flatMap((use) => fovOf(library.find("camera", use.attribute("url"))) ?? []);
    const lights = node.all("instance_light").flatMap((use) => library.find("light", use.attribute("url")) ?? []);
    nodes.set(node, { matrix: matrixOf(node, omissions), children, instances, fovs, lights });
    for (const child of children) found.add(child);
  }
  return nodes;
}

/** The geometry that an instance names, itself or through controllers. */
function geometryOf(instance: XmlNode, library: Library): { geometry?: XmlNode; bound?: Mat4 } {
  let [address, bound]: [string?, Mat4?] = [instance.attribute("url")];
  for (let step = 0; instance.name === "instance_controller" && step < MOST_CONTROLLERS; step++) {
    const controller = library.find("controller", address);
    const [skin, morph] = [controller?.find("skin"), controller?.find("morph")];
    if (skin) {
      bound = matrixOf(skin, library.omissions);
      library.omissions.add("skins", () => skin.fault("a mesh with a skin is drawn as it was bound"));
    }
    if (morph) library.omissions.add("morph weights", () => morph.fault("a mesh with a morph is drawn at rest"));
    address = (skin ?? morph)?.attribute("source") ?? address;
  }
  return { geometry: library.find("geometry", address), bound };
}

/** Across the narrower side. Undefined unless it is a perspective camera. */
function fovOf(camera: XmlNode | undefined): number | undefined {
  const lens = camera?.find("optics", "technique_common", "perspective");
  const [x, y, aspect] = ["xfov", "yfov", "aspect_ratio"].map((name) => numberOf(lens?.find(name)?.text));
  const [across, up] = [x, y].map((degrees) => Math.tan(toRadians(degrees) / 2));
  const slopes = [across || up * aspect, up || across / aspect].filter((slope) => slope > 1e-6 && slope < 1e6);
  return slopes.length > 0 ? 2 * Math.atan(Math.min(...slopes)) : undefined;
}

async function readMaterials(file: InputFile, nodes: readonly Contents[], library: Library, observer: LoadObserver) {
  const used = new Set(nodes.flatMap(({ instances }) => instances.flatMap(({ materials }) => materials)));
  checkLimit(file, "materials", used.size);
  const textures = new Textures(file, observer);
  const makers = new Map<XmlNode | undefined, (() => Material) | undefined>();
  for (const material of used) if (material) makers.set(material, await loadMaterial(material, library, textures));
  return new Map([...makers].map(([material, make]) => [material, make?.()]));
}
