import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Material } from "../../mesh/material.js";
import { type Deformable, Deformer } from "../../scene/animation/deformer.js";
import type { Joint } from "../../scene/animation/skin.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { FormatError, type InputFile } from "../reader.js";
import type { Accessors } from "./accessors.js";
import type { Gltf, GltfNode } from "./schema.js";

export interface Part extends Deformable {
  readonly material?: Material;
}

/** What one of the file's nodes became. A node with several parents, against the format's rules, is drawn under each. */
export interface Built {
  readonly copies: SceneNode[];
  readonly deformers: Deformer[];
}

interface Model {
  readonly file: InputFile;
  readonly gltf: Gltf;
  readonly accessors: Accessors;
  readonly observer: LoadObserver;
  partsOf(mesh: number): Promise<Part[]>;
}

/** Adds the trees under `roots` to the scene, and returns what each node became, by its number. */
export async function buildNodes(model: Model, roots: readonly number[], scene: Scene): Promise<Map<number, Built>> {
  const { gltf, accessors, observer } = model;
  const built = new Map<number, Built>();
  const add = (index: number, parent: SceneNode): void => {
    const definition = gltf.nodes[index];
    const node = parent.add(place(new SceneNode({ name: definition.name }), definition));
    if (!built.has(index)) built.set(index, { copies: [], deformers: [] });
    built.get(index)?.copies.push(node);
    for (const child of definition.children) add(child, node);
  };
  for (const root of roots) add(root, scene);

  const skins = new Map<number | undefined, Joint[]>([[undefined, []]]);
  let [done, objects] = [0, 0];
  for (const [index, { copies, deformers }] of built) {
    const definition = gltf.nodes[index];
    const { mesh, skin } = definition;
    done++;
    if (mesh === undefined) continue;
    await observer.progress(done / built.size);
    const joints = skins.get(skin) ?? readJoints(model, skin as number, built);
    skins.set(skin, joints);
    const places = copies.flatMap((copy) => instancesOf(definition, copy, accessors));
    objects += places.length;
    for (const part of await model.partsOf(mesh)) {
      const skinned = joints.length > 0 && part.influences.length > 0;
      if (skinned) checkInfluences(model.file, index, part, joints);
      // A skinned mesh goes where its joints take it, wherever its own node is.
      const name = definition.name || gltf.meshes[mesh].name;
      const instances = places.map((at) =>
        (skinned ? scene : at).add(new SceneObject(part.mesh, part.material, { name })),
      );
      if (instances.length === 0 || (!skinned && part.targets.length === 0)) continue;
      deformers.push(new Deformer(part, instances, restWeights(gltf, definition), skinned ? joints : []));
    }
  }
  scene.provenance = { format: "glTF", unit: "m", objects };
  return built;
}

function restWeights(gltf: Gltf, { weights, mesh = -1 }: GltfNode): readonly number[] {
  return weights ?? gltf.meshes[mesh]?.weights ?? [];
}

function place(node: SceneNode, { matrix, translation, rotation, scale }: GltfNode): SceneNode {
  if (matrix) node.transform.setMatrix(matrix);
  else node.transform.set({ position: translation, scale }).setQuaternion(rotation);
  return node;
}

/** The nodes that hold a copy of the mesh each: the node itself, unless it lists instances. */
function instancesOf({ extensions }: GltfNode, node: SceneNode, accessors: Accessors): SceneNode[] {
  const attributes = extensions?.EXT_mesh_gpu_instancing?.attributes ?? {};
  const [first] = Object.values(attributes);
  if (first === undefined) return [node];
  const count = accessors.count(first);
  const read = (name: string, size: number): Float32Array | undefined =>
    name in attributes ? accessors.finite(attributes[name], size, count) : undefined;
  const [positions, rotations, scales] = [read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)];
  return Array.from({ length: count }, (_, at) => {
    const vector = (values?: Float32Array): Vec3 | undefined => values && vec3.at(values, at);
    const instance = node.add(new SceneNode({ position: vector(positions), scale: vector(scales) }));
    const [x, y, z, w] = rotations?.subarray(4 * at, 4 * at + 4) ?? [0, 0, 0, 1];
    instance.transform.setQuaternion([x, y, z, w]);
    return instance;
  });
}

function readJoints({ file, gltf, accessors, observer }: Model, skin: number, built: Map<number, Built>): Joint[] {
  const { joints, inverseBindMatrices: binds } = gltf.skins[skin];
  const nodes = joints.flatMap((joint) => built.get(joint)?.copies[0] ?? []);
  if (nodes.length < joints.length) {
    observer.warn(`${file.name}: skins[${skin}] has joints outside the scene, so its mesh does not bend`);
    return [];
  }
  const matrices = binds === undefined ? undefined : accessors.finite(binds, 16, joints.length);
  return nodes.map((node, at) => ({
    node,
    inverseBind: matrices ? [...matrices.subarray(16 * at, 16 * at + 16)] : mat4.IDENTITY,
  }));
}

function checkInfluences(file: InputFile, node: number, { influences }: Part, { length }: Joint[]): void {
  for (const { joints, weights } of influences) {
    for (let at = 0; at < joints.length; at++) {
      if (joints[at] < length || weights[at] === 0) continue;
      throw new FormatError(file, `the mesh of nodes[${node}] uses joint ${joints[at]}, but its skin has ${length}`);
    }
  }
}
