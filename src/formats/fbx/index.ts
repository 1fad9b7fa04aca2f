import { SceneNode } from "../../scene/node.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { readGltf } from "../gltf/index.js";
import { checkLimit } from "../limits.js";
import { readOnWorker } from "../on-worker.js";
import type { InputFile } from "../reader.js";
import { stage } from "../steps.js";
import type { Converted } from "./convert.js";

/** About assimp's speed, for the progress bar. */
const BYTES_A_SECOND = 5e6;
const STARTING_SECONDS = 0.3;

export async function readFbx(file: InputFile, observer: LoadObserver): Promise<Scene> {
  checkLimit(file, "bytes of FBX", file.bytes.length);
  const seconds = STARTING_SECONDS + file.bytes.length / BYTES_A_SECOND;
  const { glb, outline } = await readOnWorker<Converted>("fbx-worker", file, stage(observer, 0, 0.7), seconds);
  for (const path of outline.files) file.mention(path);
  const rest = stage(observer, 0.7, 1);
  // The glTF reader numbers pictures by a list that the user's file does not have.
  const warn = (message: string): void => observer.warn(message.replace(/: images\[\d+\]: /, ": texture "));
  const scene = await readGltf({ ...file, bytes: glb }, { ...rest, warn });
  scene.up = outline.up;
  const nodes = new Map(scene.subtree().map((node) => [node.name, node]));
  scene.viewpoints = outline.cameras.flatMap(({ name, fov }) => {
    // An FBX camera looks along its node's +x.
    const node = nodes.get(name)?.add(new SceneNode({ rotation: [0, -Math.PI / 2, 0] }));
    return node ? { name, node, fov } : [];
  });
  if (outline.isUpsideDown) {
    const turned = new SceneNode({ rotation: outline.up === "x" ? [0, Math.PI, 0] : [Math.PI, 0, 0] });
    for (const child of [...scene.children]) turned.add(child);
    scene.add(turned);
  }
  scene.provenance = { ...scene.provenance, format: "FBX", unit: outline.unit };
  return scene;
}
