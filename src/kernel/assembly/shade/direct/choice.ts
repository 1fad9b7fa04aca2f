// Which samples are shaded directly. It depends only on the frame and the surface, and never on the tile, so a picture is
// the same however it is divided.

import { flagsOf, hasEffect } from "../../frame";
import { Effect, Frame, Instance, Material, MaterialFlag, Shading } from "../../layout";
import { textureIn } from "../opacity";

/** What needs a ray, or more of a triangle than its planes hold. */
const INDIRECT_EFFECTS = Effect.shadows | Effect.overhangs | Effect.backFaces;
const INDIRECT_MATERIALS = MaterialFlag.ramped | MaterialFlag.seeThrough | MaterialFlag.reflective;

/** The `samplesPerTriangle` from which planes save more than they cost: for normals, and for light. */
const FEWEST_TO_BLEND: f32 = 14;
const FEWEST_TO_LIGHT: f32 = 1.5;

export function mayShadeDirectly(): bool {
  const shading = load<i32>(Frame.shading);
  const isMirrorPass = load<i32>(Frame.passKey) !== 0;
  const isPlainMode = shading === Shading.phong || shading === Shading.unlit || shading === Shading.normals;
  return (isPlainMode || lightsTriangles()) && !hasEffect(INDIRECT_EFFECTS) && !isMirrorPass;
}

/** Whether so few samples share each of its triangles that planes would not pay. */
export function isDense(instance: usize): bool {
  const fewest = lightsTriangles() ? FEWEST_TO_LIGHT : FEWEST_TO_BLEND;
  return load<f32>(instance, Instance.samplesPerTriangle) < fewest;
}

function lightsTriangles(): bool {
  return load<i32>(Frame.shading) === Shading.gouraud || load<i32>(Frame.shading) === Shading.flat;
}

export function isPlain(instance: usize, material: usize): bool {
  // Specks that are lit as triangles, and need their samples' weights too, would gain nothing over rays.
  const needsWeights = load<i32>(Frame.shading) === Shading.gouraud || hasEffect(Effect.occlusion);
  if (lightsTriangles() && needsWeights && isDense(instance)) return false;
  if (flagsOf(material) & INDIRECT_MATERIALS || load<usize>(instance, Instance.colors)) return false;
  return !textureIn(Material.texture, material, instance) && !load<usize>(material, Material.emissiveTexture);
}
