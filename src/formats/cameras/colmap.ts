// A sparse model is three files side by side: cameras (lenses), images (poses) and points3D. Any of them opens it.

import * as mat4 from "../../math/mat4.js";
import * as vec3 from "../../math/vec3.js";
import * as vec4 from "../../math/vec4.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { omitLostVertices, zeroNonFinite } from "../finite.js";
import { Omissions } from "../omissions.js";
import { loneVertices } from "../ply/cloud.js";
import { FormatError, type InputFile, leavingOut } from "../reader.js";
import { quote } from "../scanner.js";
import { binaryEncoding } from "./colmap-binary.js";
import type { Encoding, SparsePoints } from "./colmap-records.js";
import { textEncoding } from "./colmap-text.js";
import { addCameras, FROM_VISION, type TrainingCamera, trainingCamera, upOf } from "./training.js";

export async function readColmap(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const [, own = "", extension = "bin"] = /([a-z3]+)\.(bin|txt)(\.gz)?$/i.exec(file.name) ?? [];
  const encoding = /bin/i.test(extension) ? binaryEncoding : textEncoding;
  /** A fault in the file that was named is an error. The rest of the model can be shown without another. */
  const read = async <Result>(stem: string, parse: (part: InputFile) => Result | Promise<Result>) => {
    if (stem.toLowerCase() === own.toLowerCase()) return parse(file);
    const reading = file.openNeighbor(`${stem}.${extension}`).then(parse);
    return reading.catch(leavingOut(stem === "points3D" ? "points" : "cameras", observer));
  };
  const [scene, omissions] = [new Scene(), new Omissions()];
  const points = await read("points3D", (part) => encoding.points(part, observer));
  if (points) await addPoints(file, scene, points, omissions, observer);
  const lenses = await read("cameras", encoding.lenses);
  const cameras = (lenses && (await read("images", (part) => camerasIn(part, encoding, lenses, omissions)))) ?? [];
  addCameras(file, scene, cameras);
  omissions.report(observer, scene.objects.length > 0);
  scene.up = upOf(cameras, "-y");
  scene.provenance = { format: "COLMAP" };
  return scene;
}

async function addPoints(
  file: InputFile,
  scene: Scene,
  { positions, colors, errors }: SparsePoints,
  omissions: Omissions,
  observer: LoadObserver,
): Promise<void> {
  omitLostVertices(positions, omissions, (_, cause) => new FormatError(file, `a point ${cause}`), true);
  const data = { positions, colors: { values: colors }, properties: new Map([["error", zeroNonFinite(errors)]]) };
  const mesh = await loneVertices(data, observer);
  if (mesh.count > 0) scene.add(new SceneObject(mesh, undefined, { name: "points" }));
}

/** By name, since COLMAP saves them in no order. */
function camerasIn(
  file: InputFile,
  encoding: Encoding,
  lenses: ReturnType<Encoding["lenses"]>,
  omissions: Omissions,
): TrainingCamera[] {
  const cameras = encoding.photographs(file).map(({ name, lens, rotation, translation }) =>
    omissions.attempt("cameras", () => {
      const found = lenses.get(lens);
      if (!found) throw new FormatError(file, `image ${quote(name)} uses camera ${lens}, which is not defined`);
      const toWorld = mat4.transpose(mat4.fromQuaternion(vec4.scale(rotation, 1 / Math.hypot(...rotation))));
      const matrix = mat4.multiply(toWorld, mat4.translation(vec3.scale(translation, -1)), FROM_VISION);
      return trainingCamera(file, { name, matrix, ...found });
    }),
  );
  const { compare } = new Intl.Collator("en", { numeric: true });
  return cameras.filter((camera) => camera !== undefined).sort((a, b) => compare(a.name, b.name));
}
