import { AXES } from "../../math/vec3.js";
import { SceneNode } from "../../scene/node.js";
import { IN_PLACE, type Pose } from "../../scene/pose.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { unitOfLength } from "../../scene/units.js";
import { stage } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { type Amounts, checkTree } from "../tree.js";
import { isBinary, readFbxBinary } from "./binary.js";
import { readCameras } from "./cameras.js";
import { readFbxClips } from "./clips.js";
import { FbxDocument, type FbxObject } from "./document.js";
import { amountsIn } from "./geometry.js";
import { addFbxMeshes, geometriesOf } from "./meshes.js";
import { AT_REST, type FbxModel, modelsUnder, type Sampler } from "./nodes.js";
import { readFbxText } from "./text.js";

export async function readFbx(file: InputFile, observer: LoadObserver): Promise<Scene> {
  checkLimit(file, "bytes of FBX", file.bytes.length);
  const records = await (isBinary(file) ? readFbxBinary : readFbxText)(file, stage(observer, 0, 0.4));
  const document = await FbxDocument.from(file, records, stage(observer, 0.4, 0.4));
  checkSize(document);

  const scene = new Scene();
  const { settings } = document;
  const up = (["x", "y", "z"] as const)[settings.number("UpAxis", 1)] ?? "y";
  const isUpsideDown = settings.number("UpAxisSign") < 0;
  const top = isUpsideDown
    ? scene.add(new SceneNode({ rotation: up === "x" ? [0, Math.PI, 0] : [Math.PI, 0, 0] }))
    : scene;
  const models = new Map<FbxObject, FbxModel>();
  for (const model of modelsUnder(document.root)) {
    await observer.progress(0.4);
    (model.parent?.node ?? top).add(model.node);
    model.place(AT_REST, IN_PLACE);
    models.set(model.object, model);
  }
  const deformed = await addFbxMeshes(document, models, stage(observer, 0.4, 0.9));
  const cameras = readCameras(models, AXES[up]);

  const channels = deformed.flatMap((one) => one.channels.map(({ object }) => object));
  const clips = await readFbxClips(document, new Set([...models.keys(), ...channels]), stage(observer, 0.9, 1));
  const moving = movingModels(models, new Set(clips.flatMap(({ driven }) => driven)));
  const apply = (sample: Sampler, pose: Pose): void => {
    for (const model of moving) model.place(sample, pose);
    for (const camera of cameras) camera.aim(pose);
    for (const { deformer, channels } of deformed) {
      const weights = channels.flatMap((channel) => channel.weights(sample));
      deformer.update(pose, weights);
    }
  };
  // A file's own values are those of whichever frame was on show when it was saved, so it opens at its first frame.
  apply(clips[0]?.at(0) ?? AT_REST, IN_PLACE);
  for (const { name, duration, at } of clips) {
    scene.animations.push({ name, duration, apply: (seconds, pose) => apply(at(seconds), pose) });
  }

  const unit = unitOfLength(settings.number("UnitScaleFactor") / 100);
  scene.provenance = { format: "FBX", unit, objects: new Set(scene.objects.map(({ partOf }) => partOf)).size };
  scene.up = up;
  scene.viewpoints = cameras.map(({ viewpoint }) => viewpoint);
  if (scene.surfaces.length > 0) scene.mode = "pbr";
  report(document, scene, observer);
  return scene;
}

function checkSize({ file, root }: FbxDocument): void {
  checkTree<FbxObject>(file, {
    roots: root.children("Model"),
    childrenOf: (object) => (object.type === "Model" ? [...object.children("Model"), ...geometriesOf(object)] : []),
    contentOf: (object): Partial<Amounts> => (object.type === "Model" ? {} : amountsIn(object)),
    nameOf: ({ name }) => quote(name),
  });
}

/** The Models whose matrices any clip changes. Parents come first. */
function movingModels(models: ReadonlyMap<FbxObject, FbxModel>, driven: ReadonlySet<FbxObject>): FbxModel[] {
  const moving = new Set<FbxModel | undefined>();
  for (const model of models.values()) {
    if (driven.has(model.object) || (model.followsParentScale && moving.has(model.parent))) moving.add(model);
  }
  return [...moving] as FbxModel[];
}

function report(document: FbxDocument, scene: Scene, observer: LoadObserver): void {
  const { file, omissions } = document;
  const anythingLeft = scene.objects.some(({ mesh }) => mesh.count > 0);
  omissions.report(observer, anythingLeft);
  if (document.all("Geometry").some(({ subtype }) => /NurbsSurface|^Nurbs$|^Patch$/.test(subtype))) {
    const cause = "NURBS surfaces are not read; export them as polygons";
    if (!anythingLeft) throw new FormatError(file, cause);
    observer.warn(`${file.name}: ${cause}`);
  }
  if (document.all("Deformer").some(({ subtype }) => subtype === "VertexCacheDeformer")) {
    observer.warn(`${file.name}: shown without the motion in its geometry cache, which is not read`);
  }
}
