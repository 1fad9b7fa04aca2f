import { Compactor } from "../../mesh/compact.js";
import type { SplatSet } from "../../mesh/splat-set.js";
import { IN_PLACE } from "../../scene/pose.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps, stage } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { NODES_A_STEP } from "../tree.js";
import { Accessors } from "./accessors.js";
import { readAnimations } from "./animations.js";
import { BufferViews } from "./buffers.js";
import { readViewpoints } from "./cameras.js";
import { mentionUris, unpack } from "./container.js";
import { type GltfContents, readContents } from "./contents.js";
import { GltfDocument } from "./document.js";
import { addLights } from "./lights.js";
import { MATERIAL_EXTENSIONS } from "./material-terms.js";
import { readMaterials } from "./materials.js";
import { addMeshes, addNodes } from "./nodes.js";
import { checkGeometry, type PrimitiveSources, tangentUseOf } from "./primitives.js";
import { type GltfPrimitive, isGiven } from "./schema.js";
import { GltfTextures } from "./textures.js";
import { readVariants, variantMaterials } from "./variants.js";

const HONORED = new Set([
  ...MATERIAL_EXTENSIONS,
  "EXT_mesh_gpu_instancing",
  "EXT_meshopt_compression",
  "EXT_texture_webp",
  "KHR_draco_mesh_compression",
  "KHR_gaussian_splatting",
  "KHR_lights_punctual",
  "KHR_materials_variants",
  "KHR_mesh_quantization",
  "KHR_meshopt_compression",
  "KHR_texture_basisu",
  "KHR_texture_transform",
  // These change nothing in a shaded picture. assimp marks every file with the first.
  "FB_ngon_encoding",
  "KHR_xmp",
  "KHR_xmp_json_ld",
]);

export async function readGltf(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const { json, binary } = await unpack(file, stage(observer, 0, 0).progress);
  await observer.progress(0);
  const document = new GltfDocument(file, json);
  mentionUris(file, document.json);
  const { extensionsRequired, extensionsUsed } = document.json;
  const unknown = new Set([...extensionsRequired, ...extensionsUsed].filter((name) => name && !HONORED.has(name)));
  if (unknown.size > 0) observer.warn(`${file.name}: shown without ${[...unknown].join(", ")}`);

  const contents = (await runSteps(readContents(document), stage(observer, 0, 0).progress)) as GltfContents;
  const sources = await openSources(document, contents, binary, stage(observer, 0, 0.5));

  const scene = new Scene();
  const built = await addNodes(document, contents, scene, stage(observer, 0.5, 0.6));
  const objects = await addMeshes(sources, contents, built, scene, stage(observer, 0.6, 1));
  scene.provenance = { format: "glTF", unit: "m", objects };
  if (scene.surfaces.length > 0) scene.mode = "pbr";
  if (sources.splats.size > 0) scene.mode = "splats";
  scene.variants = readVariants(document);
  addLights(document, built);
  scene.viewpoints = readViewpoints(document, built);
  for (const { deformers } of built.values()) for (const deformer of deformers) deformer.update(IN_PLACE);
  for (const animation of readAnimations(document, sources.accessors, built)) scene.animations.push(animation);

  document.omissions.report(
    observer,
    scene.objects.some(({ mesh }) => mesh.count > 0),
  );
  return scene;
}

/** Does all the waiting that the primitives in use need: for buffers, decoders, pictures and splats. */
async function openSources(
  document: GltfDocument,
  contents: GltfContents,
  binary: Uint8Array | undefined,
  observer: LoadObserver,
): Promise<PrimitiveSources> {
  const primitives = [...contents.meshes.values()].flat();
  const materialIndices = new Set(
    primitives.flatMap((one) => [one.material, ...variantMaterials(document, one).values()]).filter(isGiven),
  );
  checkLimit(document.file, "materials", materialIndices.size);

  const views = await BufferViews.open(document, binary);
  const accessors = new Accessors(document, views);
  const packed = primitives.filter(({ extensions }) => extensions?.KHR_draco_mesh_compression);
  if (packed.length > 0) await (await import("./draco.js")).unpackDraco(document, views, accessors, packed);
  // Geometry that is missing is the one fault to report, and not worth decoding pictures for.
  for (const [at, primitive] of primitives.entries()) {
    if (at % NODES_A_STEP === 0) await observer.progress(0);
    checkGeometry(accessors, primitive);
  }

  const materials = await readMaterials(document, materialIndices, new GltfTextures(document, views, observer));
  const needsTangents = [...materials.values()].some(({ material }) => tangentUseOf(material));
  const { generateTangents } = needsTangents && !observer.skipsPixels ? await import("../tangents.js") : {};

  const splats = new Map<GltfPrimitive, SplatSet>();
  const sources = { accessors, document, compactor: new Compactor(), materials, generateTangents, splats };
  for (const primitive of primitives.filter(({ extensions }) => extensions?.KHR_gaussian_splatting)) {
    const set = await (await import("./splats.js")).readSplats(sources, primitive, stage(observer, 1, 1));
    if (set) splats.set(primitive, set);
  }
  return sources;
}
