import type { HdrImage } from "../../image/hdr.js";
import { toRadians } from "../../math/angle.js";
import { Camera } from "../../scene/camera.js";
import { builtInEnvironment } from "../../scene/environment.js";
import { Light } from "../../scene/light.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { parseJson, validate, valueAt } from "../json.js";
import { checkLimit } from "../limits.js";
import type { Includer, InputFile } from "../reader.js";
import { openAssets } from "./assets.js";
import { playTogether } from "./motion.js";
import { lightOf, ObjectBuilder } from "./objects.js";
import { sceneFile } from "./schema.js";

/** `readModel` reads the models that the file includes. */
export async function readSceneFile(file: InputFile, observer: LoadObserver, readModel: Includer): Promise<Scene> {
  const json = await parseJson(file, file.bytes);
  checkSize(file, json);
  const { background, ambient, mode, environment, camera, lights, objects } = validate(file, sceneFile, json);
  const builder = new ObjectBuilder(await openAssets(file, objects, observer, readModel));

  const scene: Scene = Object.assign(new Scene(), { background, ambient, mode, staged: true });
  scene.provenance = { format: "scene" };
  if (environment)
    scene.environment = builtInEnvironment(environment) ?? (await openPanorama(file, environment, observer));
  if (camera) scene.add(new Camera({ ...camera, fov: toRadians(camera.fov) }));
  for (const light of lights ?? []) scene.add(lightOf(light));
  for (const object of objects) builder.add(scene, object);
  // An empty list asks for no light, whereas a scene that holds none is lent the viewer's.
  if (lights && scene.lights.length === 0) scene.add(new Light({ intensity: 0, castsShadows: false }));
  if (builder.motions.length > 0) scene.animations.push(playTogether(builder.motions));
  return scene;
}

/** As with a texture, one that is missing or broken does not cost the scene. */
async function openPanorama(file: InputFile, path: string, observer: LoadObserver): Promise<HdrImage | undefined> {
  file.mention(path);
  if (observer.skipsPixels) return undefined;
  try {
    const [{ bytes }, { decodePanorama }] = await Promise.all([
      file.openNeighbor(path),
      import("../../image/panorama.js"),
    ]);
    return await decodePanorama(bytes, path);
  } catch (error) {
    observer.warn(`${file.name}: environment ${(error as Error).message}`);
    return undefined;
  }
}

/** Comes before the schema, which would recurse as deep as the file goes and spend time on every object. */
function checkSize(file: InputFile, json: unknown): void {
  const listIn = (value: unknown, key: string): unknown[] => {
    const list = valueAt(value, [key]);
    return Array.isArray(list) ? list : [];
  };
  let [objects, lights] = [0, listIn(json, "lights").length];
  let level = listIn(json, "objects");
  for (let depth = 1; level.length > 0; depth++) {
    objects += level.length;
    checkLimit(file, "levels of nesting", depth);
    checkLimit(file, "objects in a scene file", objects);
    for (const object of level) lights += listIn(object, "lights").length;
    level = level.flatMap((object) => listIn(object, "children"));
  }
  checkLimit(file, "lights", lights);
}
