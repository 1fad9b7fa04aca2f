import { z } from "zod";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { Deformer } from "../../scene/animation/deformer.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { NODES_A_STEP } from "../tree.js";
import type { GltfContents } from "./contents.js";
import type { GltfDocument } from "./document.js";
import { type PrimitiveSources, type ReadPrimitive, readPrimitive } from "./primitives.js";
import { type GltfNode, isGiven } from "./schema.js";
import { GltfSkins } from "./skins.js";

/** What one of the file's nodes became. A node with several parents, against the format's rules, is drawn under each. */
export interface BuiltNode {
  readonly copies: SceneNode[];
  readonly deformers: Deformer[];
}

/** Larger numbers, such as the largest float written for "unset", would overflow once multiplied. */
const number = z.number().min(-1e30).max(1e30);
const vector = z.compile(z.tuple([number, number, number]));
const quaternion = z.compile(z.tuple([number, number, number, number]));
const matrix = z.compile(z.array(number).length(16));
const weightList = z.array(number);

/** A few milliseconds of work. */
const VERTICES_A_STEP = 2 ** 16;

/** Adds the file's trees of nodes to the scene, without their meshes, and returns what each became, by its number. */
export async function addNodes(
  document: GltfDocument,
  { roots, children }: GltfContents,
  scene: Scene,
  observer: LoadObserver,
): Promise<Map<number, BuiltNode>> {
  const built = new Map<number, BuiltNode>();
  const waiting = roots.map((index) => ({ index, parent: scene as SceneNode })).reverse();
  for (let next = waiting.pop(), done = 1; next; next = waiting.pop(), done++) {
    const { index, parent } = next;
    if (done % NODES_A_STEP === 0) await observer.progress(built.size / children.size);
    const node = parent.add(nodeOf(document, index));
    getOrMake(built, index, () => ({ copies: [], deformers: [] })).copies.push(node);
    for (const child of children.get(index)?.toReversed() ?? []) waiting.push({ index: child, parent: node });
  }
  return built;
}

function nodeOf(document: GltfDocument, index: number): SceneNode {
  const definition = document.item("nodes", index);
  const read = <Value>(key: keyof GltfNode, schema: z.ZodType<Value>): Value | undefined =>
    document.optional("placements", schema, definition[key] ?? undefined, ["nodes", index, key]);
  const node = new SceneNode({ name: nameOf(definition) });
  const whole = read("matrix", matrix);
  if (whole) {
    node.transform.setMatrix(whole);
    return node;
  }
  node.transform.set({ position: read("translation", vector), scale: read("scale", vector) });
  const rotation = read("rotation", quaternion);
  if (rotation) node.transform.setQuaternion(rotation);
  return node;
}

const nameOf = ({ name }: { name?: unknown }): string => (typeof name === "string" ? name : "");

/** Gives each node an object for each primitive of its mesh. Returns how many meshes were placed. */
export async function addMeshes(
  sources: PrimitiveSources,
  { meshes }: GltfContents,
  built: ReadonlyMap<number, BuiltNode>,
  scene: Scene,
  observer: LoadObserver,
): Promise<number> {
  const { document, accessors } = sources;
  const read = new Map<number, ReadPrimitive[]>();
  const skins = new GltfSkins(document, accessors, (index) => built.get(index as number)?.copies[0]);
  let [done, placed, vertices] = [0, 0, 0];
  for (const [index, { copies, deformers }] of built) {
    if (done++ % NODES_A_STEP === 0 || vertices > VERTICES_A_STEP) {
      await observer.progress(done / built.size);
      vertices = 0;
    }
    const definition = document.item("nodes", index);
    const { mesh, skin } = definition;
    if (mesh === undefined) continue;
    const name = nameOf(definition) || nameOf(document.item("meshes", mesh));
    const places = instancesOf(sources, definition, copies);
    placed += places.length;
    const primitives = getOrMake(read, mesh, () => meshes.get(mesh)?.map((one) => readPrimitive(sources, one)) ?? []);
    for (const primitive of primitives) {
      const { influences, targets } = primitive;
      vertices += primitive.mesh.vertexCount;
      const joints = isGiven(skin) && influences.length > 0 ? skins.jointsFor(skin, influences) : [];
      const objects = places.map((place) => addObject(primitive, name, place, joints.length > 0 ? scene : place));
      if (objects.length === 0 || joints.length + targets.length === 0) continue;
      deformers.push(new Deformer(primitive, objects, restWeights(document, index), joints));
    }
  }
  return placed;
}

/**
 * A skinned mesh goes where its joints take it, so its parent is the scene rather than its own place. That place still
 * decides which side of a triangle is the front: the skin is worked out in the object's space, so a mirror there
 * changes nothing else.
 */
function addObject(
  { mesh, splats, material, variants }: ReadPrimitive,
  name: string,
  place: SceneNode,
  parent: SceneNode,
): SceneObject {
  const object = new SceneObject(splats ?? mesh, material, { name });
  object.variants = variants;
  object.partOf = place;
  if (parent !== place && mat4.determinant(place.world.matrix) < 0) object.transform.set({ scale: [-1, 1, 1] });
  return parent.add(object);
}

function restWeights(document: GltfDocument, index: number): readonly number[] {
  const { weights, mesh } = document.item("nodes", index);
  const read = (given: unknown, list: string, at: unknown) =>
    document.optional("morph weights", weightList, given ?? undefined, [list, at as number, "weights"]);
  return read(weights, "nodes", index) ?? read(document.item("meshes", mesh).weights, "meshes", mesh) ?? [];
}

/** The nodes that hold a copy of the mesh each: those given, unless the definition lists instances. */
function instancesOf(
  { document, accessors }: PrimitiveSources,
  { extensions }: GltfNode,
  nodes: SceneNode[],
): SceneNode[] {
  const attributes = extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
  const [first] = Object.values(attributes);
  if (first === undefined) return nodes;
  const count = accessors.count(first);
  const read = (name: string, size: number): Float32Array | undefined =>
    name in attributes ? accessors.floats(attributes[name], size, count) : undefined;
  const [positions, rotations, scales] = [read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)];
  const instanceAt = (at: number, parent: SceneNode): SceneNode | [] => {
    const position = positions ? vec3.at(positions, at) : vec3.ZERO;
    const scale: Vec3 = scales ? vec3.at(scales, at) : [1, 1, 1];
    const [x, y, z, w] = rotations?.subarray(4 * at, 4 * at + 4) ?? [0, 0, 0, 1];
    if (![...position, ...scale, x, y, z, w].every(Number.isFinite)) {
      document.omit("instances", `the transform of instance ${at} holds a number that is not finite`);
      return [];
    }
    const instance = new SceneNode({ position, scale });
    instance.transform.setQuaternion([x, y, z, w]);
    return parent.add(instance);
  };
  return nodes.flatMap((node) => Array.from({ length: count }, (_, at) => instanceAt(at, node)).flat());
}
