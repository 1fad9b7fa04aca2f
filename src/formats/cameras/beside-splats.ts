import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import type { InputFile } from "../reader.js";

/** A trainer saves its cameras next to its splats, or at the top of a run. SPZ has other axes than they, and does without. */
export async function withRunCameras(file: InputFile, observer: LoadObserver, scene: Scene): Promise<Scene> {
  if (file.inclusion || !/\.(ply|splat|sog)(\.gz)?$/i.test(file.name)) return scene;
  const isInRun = /(^|[/\\])iteration_\d+[/\\][^/\\]*$|^point_cloud\.ply$/.test(file.name);
  const cameras = await file.openNeighbor(`${isInRun ? "../../" : ""}cameras.json`).catch(() => undefined);
  // Other programs write other things under that name.
  if (cameras && bufferOf(cameras.bytes).includes('"img_name"')) {
    await (await import("./splat-run.js")).addRunCameras(cameras, scene, observer);
  }
  return scene;
}
