import type { PartLook } from "../../render/options.js";
import type { Scene } from "../../scene/scene.js";

/** Which of a scene's versions is on show, and how its parts are drawn for that. */
export interface ShownVersion {
  readonly index: number;
  readonly parts: ReadonlyMap<number, PartLook>;
}

/** Going round. Undefined for a scene that has no versions. */
export function versionAt({ versions }: Scene, count: number): ShownVersion | undefined {
  const index = count % versions.length;
  const hiddenParts = versions[index]?.hiddenParts;
  return hiddenParts && { index, parts: new Map(hiddenParts.map((part) => [part, { hidden: true }])) };
}

/** From any version to the old one, and from that to the new. */
export function flipVersion(shown: ShownVersion | undefined, scene: Scene): ShownVersion | undefined {
  return versionAt(scene, shown?.index === 1 ? 2 : 1);
}
