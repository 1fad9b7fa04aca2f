// Finds the objects and clusters that a pass may see. The kernel then drops those that nearer ones hide.
import { Effect, Instance, MaterialFlag, Node, SUBPIXELS } from "../../kernel/layout.js";
import type { SlotList } from "../../list/multi-link-list.js";
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import * as vec4 from "../../math/vec4.js";
import type { Drawing } from "../drawing.js";
import type { ResidentInstance } from "../resident/instance.js";
import type { Pass } from "../view/pass.js";

/** In pixels: the widest that a mesh's points are drawn, unless a size is given. */
export const LARGEST_FITTED_POINT = 8;
const ANY_FLAG = -1;
const NO_PLANES: readonly Vec4[] = [];
/** Scratch space. */
const TO_CLIP = mat4.blank();

/** Fills the lists of visible instances and clusters, and returns the former. */
export function cull(drawing: Drawing, pass: Pass): ResidentInstance[] {
  const { resident } = drawing;
  const { lens, mirrorPlane } = pass;
  const planes = [lens.planes[0], lens.planes[1]].concat(lens.planesAround(pass.area, strokeMargin(drawing)));
  if (mirrorPlane) planes.push(mirrorPlane);
  const viewPlanes = planes.map((plane) => pulledBack(pass.toClip, plane));
  const allPlanes = viewPlanes.concat(pass.cutPlanes.map((plane) => pulledBack(pass.toClip, plane)));
  const passHandedness = mat4.determinant(pass.toCamera);

  const visible: ResidentInstance[] = [];
  resident.lists.clear("visible");
  resident.clusters.visible.clear();
  const { surfaces, strokes } = resident.sorted;
  for (const instances of [surfaces, strokes]) {
    for (const instance of instances) {
      const limits = instance.isScenery ? viewPlanes : allPlanes;
      const clearance = clearanceOf(instance, limits);
      if (clearance < -instance.radius) continue;
      // In object space, where its clusters' spheres stay spheres however it is stretched.
      const own = clearance > instance.radius ? NO_PLANES : limits.map((plane) => pulledBack(instance.toRender, plane));
      if (own !== NO_PLANES && isOutside(instance.mesh.bounds.reach, own)) continue;
      visible.push(instance);
      resident.lists.link("visible", instance);
      drawing.heap.setInt(instance.record + Instance.mirrored, passHandedness * instance.handedness < 0);
      cullClusters(drawing, pass, instance, own, instances === surfaces);
    }
  }
  return visible;
}

/** How far an instance's centre is in front of the nearest of some planes of render space. */
export function clearanceOf({ toRender }: ResidentInstance, planes: readonly Vec4[]): number {
  let least = Infinity;
  for (let index = 0; index < planes.length; index++) {
    const plane = planes[index];
    least = Math.min(least, plane[0] * toRender[12] + plane[1] * toRender[13] + plane[2] * toRender[14] + plane[3]);
  }
  return least;
}

/** In samples: how far outside an area something can lie and still be drawn in it. */
export function strokeMargin({ plan, options }: Drawing): number {
  return plan.kinds.lines.count > 0 ? ((options.pointSize ?? LARGEST_FITTED_POINT) / 2 + 1) * plan.aa : 1;
}

/** Whether a box about the origin, which reaches so far along each axis, is wholly behind one of the planes. */
function isOutside({ 0: x, 1: y, 2: z }: Vec3, planes: readonly Vec4[]): boolean {
  return planes.some(
    (plane) => Math.abs(plane[0]) * x + Math.abs(plane[1]) * y + Math.abs(plane[2]) * z + plane[3] < 0,
  );
}

/** A plane in the space that a matrix maps from, with a normal that is 1 long. */
export function pulledBack(matrix: Mat4, plane: Vec4): Vec4 {
  return vec4.normalizePlane(mat4.pullBackPlane(matrix, plane));
}

/** `planes` are in object space, the near plane first; or there are none, if none cuts the instance. */
function cullClusters(
  drawing: Drawing,
  pass: Pass,
  instance: ResidentInstance,
  planes: readonly Vec4[],
  hasFaces: boolean,
): void {
  const { heap, plan, resident } = drawing;
  const { record, firstNode, isScenery } = instance;
  const toClip = mat4.multiplyInto(TO_CLIP, pass.toClip, instance.toRender);
  const cullsBack = isScenery || (plan.cullsSolids && hidesItsBackFaces(instance, pass, planes));
  heap.setFloats(record + Instance.toClip, toClip);
  heap.setInt(record + Instance.cullsBack, cullsBack);
  heap.floats[(record + Instance.samplesPerTriangle) >>> 2] = samplesCovered(toClip) / instance.count;

  // A lone cluster is no smaller than its instance, and has too few triangles for its cone to be worth a test.
  if (instance.clusterCount === 1) resident.clusters.visible.append(firstNode);
  else {
    const cullsAll = cullsBack || (plan.effects & Effect.cullBack) !== 0;
    const culledFlags = cullsAll ? ANY_FLAG : plan.materialFlags & instance.flags & MaterialFlag.singleSided;
    // Object space is the unit sphere, so a plane's offset alone tells whether it cuts the instance.
    const cutting = planes.filter((plane) => plane[3] < 1);
    const eye = mat4.transform(instance.toObject, pass.eye);
    linkVisible(resident.clusters.visible, instance, cutting, hasFaces ? culledFlags : 0, eye);
  }

  if (!pass.reflection || !(instance.flags & MaterialFlag.reflective)) return;
  for (const cluster of instance.mesh.bounds.planes.keys()) {
    const isThisMirror = heap.getInt(instance.nodeAddress(cluster) + Node.mirror) === pass.reflection.mirror;
    if (isThisMirror) resident.clusters.visible.remove(firstNode + cluster);
  }
}

/** About how many samples an instance's unit sphere covers. */
function samplesCovered(toClip: Mat4): number {
  // V8 calls `pow` even for a square.
  const { 0: x, 4: y, 8: z } = toClip;
  const depth = SUBPIXELS * toClip[15];
  return (Math.PI * (x * x + y * y + z * z)) / (depth * depth);
}

function hidesItsBackFaces(instance: ResidentInstance, pass: Pass, planes: readonly Vec4[]): boolean {
  const isOpaque = (instance.flags & MaterialFlag.seeThrough) === 0;
  return instance.isSolid && isOpaque && !pass.reflection && (planes.length === 0 || planes[0][3] > 1);
}

/** Clusters whose flags have a bit of `culledFlags` are left out if all their triangles face away from the eye. */
function linkVisible(
  visible: SlotList,
  instance: ResidentInstance,
  planes: readonly Vec4[],
  culledFlags: number,
  eye: Vec4,
): void {
  const { mesh, clusterFlags, firstNode } = instance;
  const { spheres } = mesh.bounds;
  const cones = culledFlags ? mesh.bounds.cones : spheres;
  const { 0: eyeX, 1: eyeY, 2: eyeZ, 3: eyeW } = eye;
  for (let cluster = 0, at = 0; at < spheres.length; cluster++, at += 4) {
    const x = spheres[at];
    const y = spheres[at + 1];
    const z = spheres[at + 2];
    const radius = spheres[at + 3];
    if (clusterFlags[cluster] & culledFlags) {
      const awayX = x * eyeW - eyeX;
      const awayY = y * eyeW - eyeY;
      const awayZ = z * eyeW - eyeZ;
      const along = awayX * cones[at] + awayY * cones[at + 1] + awayZ * cones[at + 2] - radius * eyeW;
      const sine = cones[at + 3];
      if (along > 0 && along * along > sine * sine * (awayX * awayX + awayY * awayY + awayZ * awayZ)) continue;
    }
    let isInside = true;
    for (let index = 0; isInside && index < planes.length; index++) {
      const plane = planes[index];
      isInside = plane[0] * x + plane[1] * y + plane[2] * z + plane[3] >= -radius;
    }
    if (isInside) visible.append(firstNode + cluster);
  }
}
