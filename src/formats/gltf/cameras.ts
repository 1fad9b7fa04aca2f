import { z } from "zod";
import { DEFAULT_FOV } from "../../scene/camera.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import { valueAt } from "../json.js";
import type { GltfDocument } from "./document.js";
import type { BuiltNode } from "./nodes.js";
import { anyName, count } from "./schema.js";

const cameraSchema = z.union([
  z.object({ name: anyName, perspective: z.object({ yfov: z.number().gt(1e-4).lt(3.14) }) }),
  z.object({ name: anyName, orthographic: z.object({ ymag: z.number().gt(1e-30).lt(1e30) }) }),
]);

/** In the order of their nodes. No picture needs a camera, so one that is damaged is passed over. */
export function readViewpoints(document: GltfDocument, built: ReadonlyMap<number, BuiltNode>): Viewpoint[] {
  return [...built].flatMap(([index, { copies }]) => {
    const { camera: given } = document.item("nodes", index);
    const used = given === undefined ? undefined : count.safeParse(given).data;
    const camera =
      used === undefined ? undefined : cameraSchema.safeParse(valueAt(document.json, ["cameras", used])).data;
    if (!camera) return [];
    const [node] = copies;
    // Older versions of Blender hang each camera on a node that only turns it, under the one that its author named.
    const name = node.name.replace(/_Orientation$/, "") || camera.name;
    if ("perspective" in camera) return { name, node, fov: camera.perspective.yfov };
    return { name, node, fov: DEFAULT_FOV, halfSide: camera.orthographic.ymag };
  });
}
