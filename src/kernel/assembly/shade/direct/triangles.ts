// The first steps of setting up triangles that `findRun` has looked up: their corners, and which way they face.
import { allX, allY, allZ, crossTerm, dot, negateWhere, splat, sub } from "../../lanes";
import { Corner, Frame, Gradient, Hit, Instance } from "../../layout";
import { transformDirection, transformPoint } from "../../vector";
import { hits, put, putScaled, xAt, yAt, zAt } from "../columns";
import { gatherPackedNormals, gatherX, gatherY, gatherZ } from "../corners";
import { FACET_SCALE } from "../hit";

function copyCorner(hit: usize, corner: i32): void {
  const x = gatherX(hit, corner);
  const y = gatherY(hit, corner);
  const z = gatherZ(hit, corner);
  const normals = gatherPackedNormals(hit, corner);
  const to = hit + Hit.corners + corner * Corner.size;
  v128.store(to, normals, Corner.packedNormal);
  put(to + Corner.position, x, y, z);
}

/** Fills the `corners` columns, and the `objectFacet` ones with the normal of the side that the eye sees. */
export function fetchTriangles(instance: usize, count: usize): void {
  const isPerspective = load<f32>(Frame.orthographicDepth) === 0;
  const eye = transformPoint(instance + Instance.toObject, v128.load(Frame.rayOrigin + Gradient.first));
  const forward = transformDirection(instance + Instance.toObject, v128.load(Frame.rayDirection + Gradient.first));
  const run = hits(0);
  for (let hit = run; hit < run + 4 * count; hit += 16) {
    copyCorner(hit, 0);
    copyCorner(hit, 1);
    copyCorner(hit, 2);
  }
  for (let hit = run; hit < run + 4 * count; hit += 16) {
    const a = hit + Hit.corners;
    const firstX = sub(xAt(a + Corner.size), xAt(a));
    const firstY = sub(yAt(a + Corner.size), yAt(a));
    const firstZ = sub(zAt(a + Corner.size), zAt(a));
    const secondX = sub(xAt(a + 2 * Corner.size), xAt(a));
    const secondY = sub(yAt(a + 2 * Corner.size), yAt(a));
    const secondZ = sub(zAt(a + 2 * Corner.size), zAt(a));
    const x = crossTerm(firstY, secondZ, firstZ, secondY);
    const y = crossTerm(firstZ, secondX, firstX, secondZ);
    const z = crossTerm(firstX, secondY, firstY, secondX);
    const approach = isPerspective
      ? dot(x, y, z, sub(xAt(a), allX(eye)), sub(yAt(a), allY(eye)), sub(zAt(a), allZ(eye)))
      : dot(x, y, z, allX(forward), allY(forward), allZ(forward));
    putScaled(hit + Hit.objectFacet, x, y, z, negateWhere(f32x4.gt(approach, splat(0)), splat(FACET_SCALE)));
  }
}
