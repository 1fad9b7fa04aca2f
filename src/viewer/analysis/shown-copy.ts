import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { Compactor } from "../../mesh/compact.js";
import { type Geometry, geometryOf, selectGeometry } from "../../mesh/geometry.js";
import { Mesh } from "../../mesh/mesh.js";
import type { SceneNode } from "../../scene/node.js";
import { SceneObject } from "../../scene/object.js";
import type { PartLook, PartLooks } from "../../scene/parts.js";
import { partAt } from "../../scene/parts.js";
import { isSeenIn } from "../../scene/pose.js";
import { absolutePositions } from "../../scene/replica.js";
import { Scene } from "../../scene/scene.js";
import type { Shot } from "../view/feature.js";
import { poseOf } from "../view/looks.js";

/** A scene of only the parts that are shown, each where the view has it at its moment. It is for measuring, not for drawing. */
export function shownCopy(shot: Shot, looks: PartLooks): Scene {
  const { scene } = shot;
  const [copy, pose] = [new Scene(), poseOf(shot)];
  const firstPieces = new Map<SceneNode, SceneObject>();
  for (const object of scene.objects.filter((each) => isSeenIn(pose, each))) {
    const lookOf = (within: number): PartLook => looks.get(partAt(scene, object, within)?.index ?? -1) ?? {};
    for (const [mesh, offset] of shownPieces(pose.meshOf(object), lookOf)) {
      const piece = new SceneObject(mesh, object.materials);
      piece.transform.setMatrix(mat4.multiply(mat4.translation(offset), pose.worldOf(object).matrix));
      piece.partOf = firstPieces.get(object.partOf) ?? piece;
      if (piece.partOf === piece) firstPieces.set(object.partOf, piece);
      copy.add(piece);
    }
  }
  return copy;
}

/** Parts that have not moved stay one mesh. */
function shownPieces(mesh: Geometry, lookOf: (within: number) => PartLook): [Geometry, offset: Vec3][] {
  const { parts } = mesh.proxy.attributes;
  if (!parts) return lookOf(0).hidden ? [] : [[mesh, lookOf(0).offset ?? vec3.ZERO]];
  const looks = parts.names.map((_, within) => lookOf(within));
  const byOffset = new Map<Vec3, number[]>();
  parts.indices.forEach((within, primitive) => {
    const { hidden, offset = vec3.ZERO } = looks[within];
    if (!hidden && !byOffset.get(offset)?.push(primitive)) byOffset.set(offset, [primitive]);
  });
  const [whole, compactor] = [geometryOf(mesh), new Compactor()];
  return [...byOffset].map(([offset, primitives]) => {
    const own = selectGeometry(whole, Uint32Array.from(primitives), compactor);
    return [new Mesh({ primitive: own.primitive, indices: own.indices, positions: absolutePositions(own) }), offset];
  });
}
