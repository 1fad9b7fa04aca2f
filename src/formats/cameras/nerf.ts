// transforms.json, as NeRF, Instant NGP and Nerfstudio write it. A frame may overrule the lens that the file gives all.

import { z } from "zod";
import { openImage } from "../../image/decode.js";
import * as mat4 from "../../math/mat4.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { parseJson, validate } from "../json.js";
import { checkLimit } from "../limits.js";
import { Omissions } from "../omissions.js";
import { type InputFile, leavingOut } from "../reader.js";
import { addCameras, type TrainingLens, trainingCamera, trainingLens, upOf } from "./training.js";

const amount = z.number().nullish();
const LENS = z.object({
  w: amount,
  h: amount,
  fl_x: amount,
  fl_y: amount,
  cx: amount,
  cy: amount,
  camera_angle_x: amount,
  camera_angle_y: amount,
  k1: amount,
  k2: amount,
  k3: amount,
  p1: amount,
  p2: amount,
  camera_model: z.string().nullish(),
  is_fisheye: z.unknown().optional(),
});
const ROW = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const FRAME = LENS.extend({ file_path: z.string().optional(), transform_matrix: z.array(ROW).min(3).max(4) });
const TRANSFORMS = LENS.extend({ frames: z.array(z.unknown()), ply_file_path: z.string().nullish() });

/** That of NeRF's own synthetic scenes, whose files state no size. */
const USUAL_SIZE = { width: 800, height: 800 };

export async function readTransforms(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const {
    frames: listed,
    ply_file_path: points,
    ...shared
  } = validate(file, TRANSFORMS, await parseJson(file, file.bytes));
  checkLimit(file, "training cameras", listed.length);
  const frames = listed.map((frame, at) => ({ ...shared, ...validate(file, FRAME, frame, ["frames", at]) }));
  for (const { file_path: path } of frames) if (path) file.mention(pictureAt(path));
  const unsized = frames.find(({ w, h }) => !w || !h);
  const size = (unsized?.file_path && (await sizeOf(file, unsized.file_path))) || USUAL_SIZE;
  const omissions = new Omissions();
  const cameras = frames.flatMap((frame, at) => {
    const [x, y, z] = frame.transform_matrix;
    const name = frame.file_path?.split(/[/\\]/).at(-1) ?? String(at + 1);
    const camera = { name, matrix: mat4.fromRows(x, y, z, [0, 0, 0, 1]), ...lensOf(frame, size) };
    return omissions.attempt("cameras", () => trainingCamera(file, camera)) ?? [];
  });
  const cloud = points && (await readPoints(file, points, observer).catch(leavingOut("points", observer)));
  const scene = cloud || new Scene();
  addCameras(file, scene, cameras);
  omissions.report(observer, scene.objects.length > 0);
  scene.up = upOf(cameras, "z");
  scene.provenance = { format: "NeRF" };
  return scene;
}

function lensOf(lens: z.output<typeof LENS>, size: typeof USUAL_SIZE): TrainingLens {
  const [width, height] = [lens.w || size.width, lens.h || size.height];
  const focalFor = (side: number, angle: number | null | undefined) => angle && side / 2 / Math.tan(angle / 2);
  const [across, up] = [
    lens.fl_x || focalFor(width, lens.camera_angle_x),
    lens.fl_y || focalFor(height, lens.camera_angle_y),
  ];
  const intrinsics = {
    width,
    height,
    fx: across || up || 0,
    fy: up || across || 0,
    cx: lens.cx ?? width / 2,
    cy: lens.cy ?? height / 2,
  };
  const coefficients = [lens.k1, lens.k2, lens.p1, lens.p2, lens.k3].map((value) => value ?? 0);
  return trainingLens(intrinsics, lens.is_fisheye ? "FISHEYE" : (lens.camera_model ?? ""), coefficients);
}

/** NeRF's own files leave out the extension. */
const pictureAt = (path: string): string => (/\.[a-z]\w*$/i.test(path) ? path : `${path}.png`);

function sizeOf(file: InputFile, path: string): Promise<typeof USUAL_SIZE | undefined> {
  return file
    .openNeighbor(pictureAt(path))
    .then(({ bytes }) => openImage(bytes))
    .catch(() => undefined);
}

async function readPoints(file: InputFile, path: string, observer: LoadObserver): Promise<Scene> {
  const { readPly } = await import("../ply/index.js");
  return readPly(await file.openNeighbor(path), { ...observer, preview: undefined });
}
