import { DEFAULT_FOV } from "../../scene/camera.js";
import type { Viewpoint } from "../../scene/viewpoint.js";
import type { GltfDocument } from "./document.js";
import type { BuiltNode } from "./nodes.js";

/** In the order of their nodes. No picture needs a camera, so one that is damaged is passed over. */
export function readViewpoints(document: GltfDocument, built: ReadonlyMap<number, BuiltNode>): Viewpoint[] {
  return [...built].flatMap(([index, { copies }]) => {
    const { camera: given } = document.item("nodes", index);
    if (!document.has("cameras", given)) return [];
    const camera = document.item("cameras", given);
    const [node] = copies;
    // Older versions of Blender hang each camera on a node that only turns it, under the one that its author named.
    const name = node.name.replace(/_Orientation$/, "") || camera.name;
    if ("perspective" in camera) return { name, node, fov: camera.perspective.yfov };
    return { name, node, fov: DEFAULT_FOV, halfSide: camera.orthographic.ymag };
  });
}
