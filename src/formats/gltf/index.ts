import { animationsOf } from "../../scene/animation/clips.js";
import { IN_PLACE } from "../../scene/pose.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { Accessors } from "./accessors.js";
import { readClips } from "./animations.js";
import { checkAccessors, openBuffers } from "./buffers.js";
import { unpack } from "./container.js";
import { MATERIAL_EXTENSIONS, readMaterial, type Surface } from "./materials.js";
import { buildNodes, type Part } from "./nodes.js";
import { checkOutline, isDrawn, rootsOf } from "./outline.js";
import { readPrimitive } from "./primitives.js";
import { checkGltf, type Gltf } from "./schema.js";
import { Textures } from "./textures.js";

const HONORED = new Set([
  ...MATERIAL_EXTENSIONS,
  "EXT_mesh_gpu_instancing",
  "EXT_meshopt_compression",
  "EXT_texture_webp",
  "KHR_draco_mesh_compression",
  "KHR_mesh_quantization",
  "KHR_meshopt_compression",
  "KHR_texture_transform",
  // These change nothing in a shaded picture. assimp marks every file with the first.
  "FB_ngon_encoding",
  "KHR_xmp",
  "KHR_xmp_json_ld",
]);

export async function readGltf(file: InputFile, listener: LoadObserver): Promise<Scene> {
  const observer = withoutRepeats(listener);
  const { json, binary } = await unpack(file);
  const gltf = checkGltf(file, json);
  const unknown = new Set([...gltf.extensionsRequired, ...gltf.extensionsUsed].filter((name) => !HONORED.has(name)));
  if (unknown.size > 0) observer.warn(`${file.name}: shown without ${[...unknown].join(", ")}`);

  const roots = rootsOf(gltf);
  checkOutline(file, gltf, roots);
  checkLimit(file, "materials", gltf.materials.length);
  const buffers = await openBuffers(file, gltf, binary);
  checkAccessors(file, gltf, buffers);
  const accessors = await Accessors.decode(file, gltf, buffers);
  const partsOf = meshReader(file, gltf, accessors, new Textures(file, gltf, buffers, observer), observer);

  const scene = new Scene();
  const built = await buildNodes({ file, gltf, accessors, observer, partsOf }, roots, scene);
  const deformers = [...built.values()].flatMap((node) => node.deformers);
  for (const deformer of deformers) deformer.update(IN_PLACE);
  for (const animation of animationsOf(readClips(file, gltf, accessors, built), deformers)) {
    scene.animations.push(animation);
  }
  return scene;
}

/** Reads each mesh and each material once, and only if the scene uses it. */
function meshReader(file: InputFile, gltf: Gltf, accessors: Accessors, textures: Textures, observer: LoadObserver) {
  const surfaces = new Map<number | undefined, Surface | undefined>([[undefined, undefined]]);
  const meshes = new Map<number, Part[]>();
  return async (mesh: number): Promise<Part[]> => {
    const known = meshes.get(mesh);
    if (known) return known;
    const { primitives } = gltf.meshes[mesh];
    if (!primitives.every(isDrawn)) observer.warn(`${file.name}: a primitive with no positions is left out`);
    const parts: Part[] = [];
    for (const primitive of primitives.filter(isDrawn)) {
      const index = primitive.material;
      if (!surfaces.has(index))
        surfaces.set(index, await readMaterial(file, gltf, index as number, textures, observer));
      const { material, uvSet = 0 } = surfaces.get(index) ?? {};
      parts.push({ ...readPrimitive(accessors, primitive, uvSet), material });
    }
    meshes.set(mesh, parts);
    return parts;
  };
}

/** Many materials may share one broken picture. */
function withoutRepeats(observer: LoadObserver): LoadObserver {
  const said = new Set<string>();
  return {
    progress: (fraction) => observer.progress(fraction),
    warn(message) {
      if (!said.has(message)) observer.warn(message);
      said.add(message);
    },
  };
}
