// Readers of the splat pass's records, and the limits that all its stages share.
import { leftOf, topOf } from "../frame";
import { mad, splat, splatAt, sub } from "../lanes";
import { ProjectedSplat, REGION_MARGIN, SplatPass, SplatRow, SplatWorkspace } from "../layout";

/** Below this, a splat's alpha at a sample is left out. An opaque splat fades to it in so many standard deviations,
 * and none is drawn further. */
export const LEAST_ALPHA: f32 = 1 / 255.0;
export const MOST_DEVIATIONS: f32 = 3.33;

export function projectedAt(id: i32): usize {
  return load<usize>(SplatPass.projected) + id * ProjectedSplat.size;
}

export function ownerOf(cluster: i32): usize {
  return load<usize>(load<usize>(SplatPass.owners) + 4 * cluster);
}

/** The W of view space, from its Z. */
export function divisorOf(distance: v128): v128 {
  const perspective = splatAt(SplatPass.perspective);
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
