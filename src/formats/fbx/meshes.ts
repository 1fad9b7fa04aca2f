// Gives each Model its meshes, with their materials, skins and blend shapes.

import { surfacesOf } from "../../mesh/geometry.js";
import type { Material } from "../../mesh/material.js";
import { Deformer } from "../../scene/animation/deformer.js";
import { SceneObject } from "../../scene/object.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { type BlendChannel, readBlendChannels } from "./blend-shapes.js";
import type { FbxDocument, FbxObject } from "./document.js";
import { type FbxGeometry, isDrawn, readFbxGeometry } from "./geometry.js";
import { DEFAULT_MATERIAL, type FbxMaterial, readFbxMaterials } from "./materials.js";
import { type FbxModel, geometricMatrix, setMatrix } from "./nodes.js";
import { readSkin } from "./skins.js";

export interface Deformed {
  readonly deformer: Deformer;
  readonly channels: readonly BlendChannel[];
}

export const geometriesOf = (model: FbxObject): FbxObject[] => [...new Set(model.sources("Geometry"))].filter(isDrawn);

export async function addFbxMeshes(
  document: FbxDocument,
  models: ReadonlyMap<FbxObject, FbxModel>,
  observer: LoadObserver,
): Promise<Deformed[]> {
  const owners = [...models.values()].filter(({ object }) => geometriesOf(object).length > 0);
  const used = new Set(owners.flatMap(({ object }) => object.sources("Material")));
  const materials = await readFbxMaterials(document, used, stage(observer, 0, 0.2));
  /** For each geometry: what it became, the first Model that has it, and the object of its triangles in each. */
  const built = new Map<FbxObject, { geometry: FbxGeometry; owner: FbxModel; objects: SceneObject[] }>();
  for (const [done, owner] of owners.entries()) {
    const { object: model, node } = owner;
    const fraction = 0.2 + (0.8 * done) / owners.length;
    const steady = stage(observer, fraction, fraction);
    const own = model.sources("Material").map((material) => materials.get(material) as FbxMaterial);
    for (const source of geometriesOf(model)) {
      await steady.progress(0);
      const { geometry, objects } = built.get(source) ?? {
        geometry: await readFbxGeometry(document, source, model.name || source.name, own, steady),
        objects: [] as SceneObject[],
      };
      if (!built.has(source)) built.set(source, { geometry, owner, objects });
      const chosen = geometry.slots.map((slot): Material => (own[slot] ?? own[0])?.material ?? DEFAULT_MATERIAL);
      for (const mesh of geometry.meshes) {
        const object = new SceneObject(mesh, chosen, { name: model.name || source.name });
        object.partOf = node;
        setMatrix(object.transform, geometricMatrix(model));
        node.add(object);
        objects.push(...surfacesOf([object]));
      }
    }
  }

  const deformed: Deformed[] = [];
  for (const [source, { geometry, owner, objects }] of built) {
    const { shape, meshes } = geometry;
    if (!shape) continue;
    await observer.progress(1);
    const skin = readSkin(document, source, owner, shape.positions.length / 3, models);
    const channels = readBlendChannels(document, source);
    const targets = channels.flatMap((channel) => channel.targets);
    const deformable = { mesh: meshes[0], shape, targets, influences: [], ...skin };
    const deformer = new Deformer(deformable, objects, [], skin?.joints, skin?.frame);
    deformed.push({ deformer, channels });
  }
  return deformed;
}
