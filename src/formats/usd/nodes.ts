// From composed prims to a scene's nodes and objects.

import { type Color, saturate } from "../../image/color.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { CLAY, createMaterial, type Material, VERTEX_COLORED } from "../../mesh/material.js";
import type { Mesh } from "../../mesh/mesh.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import type { CornerMesh } from "../corner-mesh.js";
import { zeroNonFinite } from "../finite.js";
import { checkLimit } from "../limits.js";
import { NODES_A_STEP } from "../tree.js";
import { colorsFor, type Reading, readUsdGeometry, subsetsOf } from "./geometry.js";
import { lightOfPrim } from "./lights.js";
import { boundMaterial, type UsdMaterial } from "./materials.js";
import type { Prim } from "./prim.js";
import { addJoints, bind, type Joints } from "./skins.js";
import { piecesOfSolid, SOLIDS } from "./solids.js";
import { Timeline } from "./timeline.js";
import { ignoresParents, localMatrix, placementAt, transformAttributes } from "./transforms.js";

const UNREAD_TYPES = /Curves$|^(NurbsPatch|TetMesh|Volume|ParticleField.*|(Cylinder|Capsule)_1)$/;
const NOWHERE = mat4.scaling([0, 0, 0]);
const INSTANCES = ["positions", "orientations", "scales"];

export const isGeometry = ({ type }: Prim): boolean => type === "Mesh" || type === "Points" || SOLIDS.has(type);

export class NodeBuilder {
  readonly timeline = new Timeline();
  readonly #skeletons = new Map<Prim | undefined, Joints>();
  /** Skins wait until every skeleton has been met. */
  readonly #bound: [Prim, SceneObject, CornerMesh][] = [];
  readonly #geometries = new Map<string, CornerMesh>();
  readonly #shapes = new Map<() => Mesh, Mesh>();
  readonly #displayed = new Map<string, Material>();
  readonly #viewpoints: Viewpoint[] = [];
  #nodes = 0;
  readonly #counts = { triangles: 0, lines: 0, points: 0 };

  constructor(
    private readonly scene: Scene,
    private readonly materials: ReadonlyMap<Prim | undefined, UsdMaterial>,
    private readonly reading: Reading,
    private readonly unread: Set<string>,
    /** A `proxy` is a rough stand-in, which is drawn only where the asset has nothing for `render`. */
    private readonly hiddenPurposes: readonly unknown[],
  ) {}

  async build(root: Prim): Promise<void> {
    await this.#addChildren(root, this.scene, 0);
    for (const bound of this.#bound) bind(...bound, this.#skeletons, this.timeline, this.reading);
    this.scene.viewpoints = this.#viewpoints;
  }

  async #addChildren(prim: Prim, node: SceneNode, depth: number): Promise<void> {
    for (const child of prim.children.values()) if (child.isPresent) await this.#add(child, node, depth + 1);
  }

  async #add(prim: Prim, parent: SceneNode, depth: number): Promise<void> {
    const { type, name } = prim;
    const isHiddenAt = (time?: number): boolean => prim.text("visibility", time) === "invisible";
    const blinks = prim.times("visibility").length > 1;
    const isHidden = (isHiddenAt() && !blinks) || this.hiddenPurposes.includes(prim.text("purpose"));
    // Exporters hide a skeleton so that its bones are not drawn, and it still bends its meshes.
    if (type === "Material" || type === "GeomSubset" || (isHidden && type !== "Skeleton")) return;
    await this.#count(depth);
    const node = (ignoresParents(prim) ? this.scene : parent).add(new SceneNode({ name }));
    const attributes = transformAttributes(prim);
    if (attributes.some((attribute) => prim.detail(attribute, "spline"))) this.unread.add("its animation curves");
    // The timeline places what changes only at the end, but a light's area needs the scale above it now.
    if (blinks || attributes.some((attribute) => prim.times(attribute).length > 1))
      node.transform.setMatrix(localMatrix(prim, -Infinity));
    this.timeline.add(prim, [...attributes, "visibility"], (time, pose) => {
      pose.transformOf(node).setMatrix(blinks && isHiddenAt(time) ? NOWHERE : localMatrix(prim, time));
    });
    if (UNREAD_TYPES.test(type)) this.unread.add(`its ${type} prims`);
    const light = type.endsWith("Light") && lightOfPrim(prim, mat4.maxStretch(node.world.matrix) || 1);
    if (light) node.add(light);
    // A mesh that states no scheme has one too, but exporters that never meant it leave it out.
    if (/^(catmullClark|loop)$/.test(prim.text("subdivisionScheme") ?? ""))
      this.unread.add("the subdivision of its meshes");
    if (type === "Camera") this.#addViewpoint(prim, node);
    if (type === "Skeleton") this.#skeletons.set(prim, addJoints(prim, node, this.timeline, this.reading));
    if (SOLIDS.has(type)) this.#addSolid(prim, node);
    else if (isGeometry(prim)) await this.#addMesh(prim, node);
    if (type === "PointInstancer") await this.#addInstances(prim, node, depth);
    else if (!isHidden) await this.#addChildren(prim, node, depth);
  }

  async #count(depth: number): Promise<void> {
    checkLimit(this.reading.file, "levels of nesting", depth);
    checkLimit(this.reading.file, "nodes", ++this.#nodes);
    if (this.#nodes % NODES_A_STEP === 0) await this.reading.observer.progress(0);
  }

  async #addMesh(prim: Prim, node: SceneNode): Promise<void> {
    const subsets = subsetsOf(prim);
    const used = [prim, ...subsets].map((one) => this.materials.get(boundMaterial(one)));
    const colors = `primvars:${colorsFor(used)}`;
    const painter = prim.lineage.find((one) => one.numbers(colors).length > 0);
    // Copies that references have made of one mesh have the same specs.
    const specs = [prim, ...subsets, painter].map((one) => one?.opinions.map(({ spec }) => spec.id));
    const key = JSON.stringify([specs, colors, used.map((one) => [one?.uvSets, !one?.material.normalTexture])]);
    const geometry = this.#geometries.get(key) ?? (await readUsdGeometry(prim, used, this.reading));
    this.#geometries.set(key, geometry);
    const { mesh } = geometry;
    if (mesh.count === 0) return;
    const plain = mesh.attributes.colors ? VERTEX_COLORED : CLAY;
    const object = this.#addObject(
      mesh,
      used.map((one) => one?.material ?? plain),
      node,
    );
    if (prim.times("points").length <= 1) return void this.#bound.push([prim, object, geometry]);
    if (prim.times("faceVertexIndices").length > 1)
      return void this.unread.add("the motion of meshes whose faces change");
    this.timeline.add(prim, ["points"], (time, pose) => {
      const points = zeroNonFinite(new Float32Array(prim.numbers("points", time)));
      pose.setMesh(object, points.length === 3 * mesh.vertexCount ? mesh.deformed(points) : mesh);
    });
  }

  #addSolid(prim: Prim, node: SceneNode): void {
    const material = this.materials.get(boundMaterial(prim))?.material ?? this.#displayMaterial(prim);
    for (const [shape, placed] of piecesOfSolid(prim))
      this.#addObject(getOrMake(this.#shapes, shape, shape), [material], node, placed);
  }

  #displayMaterial(prim: Prim): Material {
    const given = prim.lineage.map((one) => one.numbers("primvars:displayColor")).find(({ length }) => length >= 3);
    if (!given) return CLAY;
    const [red, green, blue] = Array.from(given.subarray(0, 3), (part) => saturate(part || 0));
    const color: Color = [red, green, blue];
    const material = getOrMake(this.#displayed, color.join(), () => createMaterial({ ...CLAY, color }));
    checkLimit(this.reading.file, "materials", this.#displayed.size);
    return material;
  }

  #addObject(mesh: Mesh, materials: Material[], node: SceneNode, placed?: Mat4): SceneObject {
    this.#counts[mesh.primitive] += mesh.count;
    checkLimit(this.reading.file, mesh.primitive, this.#counts[mesh.primitive]);
    const object = new SceneObject(mesh, materials, { name: node.name });
    object.partOf = node;
    if (placed) object.transform.setMatrix(placed);
    return node.add(object);
  }

  /** An instancer's own children are only its prototypes, which are drawn nowhere else. */
  async #addInstances(prim: Prim, node: SceneNode, depth: number): Promise<void> {
    const prototypes = prim.targets("prototypes").map((target) => target.prim);
    const [choices, ids] = [prim.numbers("protoIndices"), prim.numbers("ids")];
    checkLimit(this.reading.file, "nodes", this.#nodes + choices.length);
    const hidden = new Set(prim.numbers("invisibleIds"));
    const places = new Map<number, SceneNode>();
    for (const [at, choice] of choices.entries()) {
      await this.#count(depth);
      const prototype = prototypes[choice];
      if (!prototype || hidden.has(ids[at] ?? at)) continue;
      const place = node.add(new SceneNode());
      places.set(at, place);
      await this.#add(prototype, place, depth + 2);
    }
    this.timeline.add(prim, INSTANCES, (time, pose) => {
      const arrays = INSTANCES.map((name) => prim.numbers(name, time));
      for (const [at, place] of places) pose.transformOf(place).setMatrix(placementAt(arrays, at));
    });
  }

  /** Apertures and focal lengths are in tenths of the scene's unit. */
  #addViewpoint(prim: Prim, node: SceneNode): void {
    const side = Math.min(prim.number("horizontalAperture") ?? 20.955, prim.number("verticalAperture") ?? 15.2908);
    const fov = 2 * Math.atan(side / 2 / (prim.number("focalLength") ?? 50));
    const halfSide = prim.text("projection") === "orthographic" ? side / 20 : undefined;
    if (!(fov > 1e-4 && fov < 3.14)) return;
    this.#viewpoints.push({ name: prim.name, node, fov, halfSide });
  }
}
