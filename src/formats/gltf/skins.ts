import * as mat4 from "../../math/mat4.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Bone, Influences } from "../../scene/animation/skin.js";
import { SceneNode } from "../../scene/node.js";
import type { Accessors } from "./accessors.js";
import type { GltfDocument } from "./document.js";

/** Stands in for a damaged joint, which does no harm unless a vertex follows it. */
const BROKEN: Bone = { node: new SceneNode(), inverseBind: mat4.IDENTITY };

/** Reads each skin once. `nodeAt` gives the scene's node for one of the file's, if the scene has it. */
export class GltfSkins {
  readonly #joints = new Map<unknown, readonly Bone[] | undefined>();

  constructor(
    private readonly document: GltfDocument,
    private readonly accessors: Accessors,
    private readonly nodeAt: (index: unknown) => SceneNode | undefined,
  ) {}

  /** The joints that bend a mesh with these influences, or none if the skin cannot. */
  jointsFor(skin: unknown, influences: readonly Influences[]): readonly Bone[] {
    const joints = getOrMake(this.#joints, skin, () =>
      this.document.omissions.attempt("skins", () => this.#read(skin)),
    );
    const lost = joints && lostJoint(joints, influences);
    if (lost === undefined) return joints ?? [];
    this.document.omit("skins", `a mesh follows joint ${lost} of skins[${skin}], which is missing or damaged`);
    return [];
  }

  #read(skin: unknown): Bone[] {
    const { joints, inverseBindMatrices: binds } = this.document.item("skins", skin);
    const matrices = binds === undefined ? undefined : this.accessors.floats(binds, 16);
    return joints.map((joint, at) => {
      const node = this.nodeAt(joint);
      const inverseBind = matrices ? [...matrices.subarray(16 * at, 16 * at + 16)] : mat4.IDENTITY;
      return node && inverseBind.length === 16 && inverseBind.every(Number.isFinite) ? { node, inverseBind } : BROKEN;
    });
  }
}

function lostJoint(skin: readonly Bone[], influences: readonly Influences[]): number | undefined {
  for (const { joints, weights } of influences) {
    for (let at = 0; at < joints.length; at++) {
      if (weights[at] !== 0 && (skin[joints[at]] ?? BROKEN) === BROKEN) return joints[at];
    }
  }
  return undefined;
}
