// Readers of the splat pass's records, and the limits that all its stages share.
import { leftOf, topOf } from "../frame";
import { mad, splat, splatAt, sub } from "../lanes";
import { Frame, ProjectedSplat, REGION_MARGIN, SplatPass, SplatRow, SplatWorkspace } from "../layout";

/** Below this, a splat's alpha at a sample is left out. An opaque splat fades to it in so many standard deviations,
 * and none is drawn further. */
export const LEAST_ALPHA: f32 = 1 / 255.0;
export const MOST_DEVIATIONS: f32 = 3.33;

export function passInt(field: usize): i32 {
  return load<i32>(Frame.splats + field);
}

export function passFloat(field: usize): f32 {
  return load<f32>(Frame.splats + field);
}

/** One of the pass's numbers, in every lane. */
export function passLanes(field: usize): v128 {
  return splatAt(Frame.splats + field);
}

export function projectedAt(id: i32): usize {
  return usize(passInt(SplatPass.projected)) + id * ProjectedSplat.size;
}

export function ownerOf(cluster: i32): usize {
  return load<usize>(usize(passInt(SplatPass.owners)) + 4 * cluster);
}

/** The W of view space, from its Z. */
export function divisorOf(distance: v128): v128 {
  const perspective = passLanes(SplatPass.perspective);
  return mad(distance, perspective, sub(splat(1), perspective));
}

/** The address of a sample in the first plane of a region's rows. */
export function sampleIn(workspace: usize, region: v128, x: i32, y: i32): usize {
  return (
    workspace +
    SplatWorkspace.rows +
    (REGION_MARGIN + y - topOf(region)) * SplatRow.size +
    4 * (REGION_MARGIN + x - leftOf(region))
  );
}
