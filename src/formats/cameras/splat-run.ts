// The cameras.json that trainers of Gaussian splats save. Each lens is centred.

import { z } from "zod";
import * as mat4 from "../../math/mat4.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { parseJson, validate } from "../json.js";
import { checkLimit } from "../limits.js";
import { Omissions } from "../omissions.js";
import { type InputFile, leavingOut } from "../reader.js";
import { addCameras, FROM_VISION, type TrainingCamera, trainingCamera, upOf } from "./training.js";

const VECTOR = z.tuple([z.number(), z.number(), z.number()]);
const CAMERA = z.object({
  img_name: z.string(),
  width: z.number(),
  height: z.number(),
  fx: z.number(),
  fy: z.number(),
  position: VECTOR,
  /** The rows of the matrix from the camera to the world. */
  rotation: z.tuple([VECTOR, VECTOR, VECTOR]),
});

export async function readRunCameras(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const [scene, cameras] = [new Scene(), await camerasIn(file, observer)];
  addCameras(file, scene, cameras);
  scene.up = upOf(cameras, "-y");
  scene.provenance = { format: "training cameras" };
  return scene;
}

/** Splats can do without their cameras, so a fault in those is a warning. */
export async function addRunCameras(file: InputFile, scene: Scene, observer: LoadObserver): Promise<void> {
  addCameras(file, scene, (await camerasIn(file, observer).catch(leavingOut("cameras", observer))) ?? []);
}

async function camerasIn(file: InputFile, observer: LoadObserver): Promise<TrainingCamera[]> {
  const listed = validate(file, z.array(z.unknown()), await parseJson(file, file.bytes));
  checkLimit(file, "training cameras", listed.length);
  const omissions = new Omissions();
  const cameras = listed.flatMap((entry, at) => {
    const { img_name: name, position, rotation, ...lens } = validate(file, CAMERA, entry, [at]);
    const matrix = mat4.multiply(
      mat4.translation(position),
      mat4.transpose(mat4.fromColumns(...rotation)),
      FROM_VISION,
    );
    const intrinsics = { ...lens, cx: lens.width / 2, cy: lens.height / 2 };
    return omissions.attempt("cameras", () => trainingCamera(file, { name, matrix, intrinsics })) ?? [];
  });
  omissions.report(observer, cameras.length > 0);
  return cameras;
}
