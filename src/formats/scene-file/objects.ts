import { toRadians } from "../../math/angle.js";
import type { SignedAxis, Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { CLAY, type Material } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import * as shapes from "../../mesh/shapes.js";
import { topologyIndices } from "../../mesh/topologies.js";
import { Light } from "../../scene/light.js";
import { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { Pose } from "../../scene/pose.js";
import { replicate } from "../../scene/replica.js";
import type { Scene } from "../../scene/scene.js";
import type { Assets } from "./assets.js";
import { restyle } from "./materials.js";
import type { EndlessMotion } from "./motion.js";
import type { LightDefinition, MaterialDefinition, ObjectDefinition } from "./schema.js";

const inRadians = ([x, y, z]: Vec3): Vec3 => [toRadians(x), toRadians(y), toRadians(z)];

/** The turn that stands a model on y, with its front towards +z, for each axis that may be its up. */
const UPRIGHT: Readonly<Record<SignedAxis, Vec3>> = {
  x: inRadians([0, 0, 90]),
  y: vec3.ZERO,
  z: inRadians([-90, 0, 0]),
  "-x": inRadians([0, 180, 90]),
  "-y": inRadians([180, 0, 0]),
  "-z": inRadians([90, 0, 0]),
};

export function lightOf({ shadows, ...settings }: LightDefinition): Light {
  return new Light({ ...settings, castsShadows: shadows });
}

/** Turns a scene file's objects into nodes, and collects what moves. */
export class ObjectBuilder {
  readonly motions: EndlessMotion[] = [];
  readonly #shapes = new Map<string, Mesh>();
  /** By a style's JSON and then by the material that it restyles, so that objects that look alike share one. */
  readonly #materials = new Map<string, Map<Material, Material>>();

  constructor(private readonly assets: Assets) {}

  add(parent: SceneNode, definition: ObjectDefinition, inherited?: MaterialDefinition): void {
    const { name, position, rotation = vec3.ZERO, order, scale, spin, model, material } = definition;
    const style = material ? { ...inherited, ...material } : inherited;
    const restyled = this.#restyler(style);
    const settings = { name, position, rotation: inRadians(rotation), order, scale };
    const mesh = this.#meshOf(definition);
    const node = parent.add(mesh ? new SceneObject(mesh, restyled(CLAY), settings) : new SceneNode(settings));

    if (model) this.#place(this.assets.models.get(model) as Scene, definition.up, node, restyled);
    if (spin?.some(Boolean)) {
      this.motions.push({
        periods: spin.filter(Boolean).map((rate) => 360 / Math.abs(rate)),
        apply: (seconds, pose) =>
          pose.transformOf(node).set({ rotation: inRadians(vec3.addScaled(rotation, spin, seconds)) }),
      });
    }
    for (const light of definition.lights ?? []) node.add(lightOf(light));
    for (const child of definition.children ?? []) this.add(node, child, style);
  }

  #meshOf({ shape, topology, vertices = [], flip }: ObjectDefinition): Mesh | undefined {
    if (topology) {
      const indices = topologyIndices(topology, vertices.length, flip);
      return new Mesh({ positions: vertices.flat(), indices, creaseAngle: 0 });
    }
    // biome-ignore lint/performance/noDynamicNamespaceImportAccess: a scene file can name any of them
    return shape && getOrMake(this.#shapes, shape, shapes[shape]);
  }

  #place(model: Scene, up: SignedAxis | undefined, parent: SceneNode, restyled: (base: Material) => Material): void {
    const upright = parent.add(new SceneNode({ rotation: UPRIGHT[up ?? model.up] }));
    const playIn = replicate(
      model,
      upright,
      ({ mesh, materials, name }) => new SceneObject(mesh, materials.map(restyled), { name }),
    );
    const [playing] = model.animations;
    if (!playing) return;
    const apply = (seconds: number, pose: Pose): void => playIn(pose, seconds, 0);
    this.motions.push({ periods: playing.duration > 0 ? [playing.duration] : [], apply });
  }

  #restyler(style: MaterialDefinition | undefined): (base: Material) => Material {
    if (!style) return (base) => base;
    const known = getOrMake(this.#materials, JSON.stringify(style), () => new Map<Material, Material>());
    return (base) => getOrMake(known, base, () => restyle(base, style, this.assets.images.get(style.texture ?? "")));
  }
}
