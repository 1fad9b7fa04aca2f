// What `np.save` and `np.savez` write: points, vertices with faces, or a batch of either.
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import type { InputFile } from "../reader.js";
import { atIndex, NoNumbersError, readArrays, type StridedArray } from "./array.js";
import { rolesOf } from "./roles.js";
import { readSurface } from "./surface.js";
import { PointTable, readCloud } from "./table.js";

/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.3;

export async function readNumpy(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const isArchive = file.bytes[0] === "P".charCodeAt(0);
  const arrays = isArchive ? await readArchive(file, stage(observer, 0, UNPACKING)) : readArrays(file, "");
  const roles = rolesOf(file, arrays);
  checkLimit(file, "frames in one file", roles.frames);
  const provenance = { format: isArchive ? "NumPy (npz)" : "NumPy" };
  const read = async (frame: number, own: LoadObserver): Promise<Scene> => {
    const scene = Object.assign(new Scene(), { provenance });
    if (roles.frames === 0) return scene;
    const table = new PointTable(roles, frame);
    if (!roles.faces?.shape[1]) return readCloud(file, own, table, provenance);
    scene.add(new SceneObject(await readSurface(file, own, table, atIndex(roles.faces, 0, frame))));
    return scene;
  };
  const scene = await read(0, stage(observer, isArchive ? UNPACKING : 0, 1));
  if (roles.frames > 1) scene.frames = { length: roles.frames, read };
  return scene;
}

/** Settings are often saved beside the arrays, as a pickle or as text. They are passed over if there is anything else. */
async function readArchive(file: InputFile, observer: LoadObserver): Promise<StridedArray[]> {
  const { ZipFolder } = await import("../zip/folder.js");
  const archive = await ZipFolder.open(file);
  const paths = [...archive.files.keys()].filter((path) => path.endsWith(".npy"));
  const [arrays, unread]: [StridedArray[], NoNumbersError[]] = [[], []];
  for (const [done, path] of paths.entries()) {
    const { name } = archive.nameOf(path);
    const bytes = await archive.read(path, name, (fraction) => observer.progress((done + fraction) / paths.length));
    try {
      arrays.push(...readArrays({ name, bytes }, path.slice(0, -".npy".length)));
    } catch (error) {
      if (!(error instanceof NoNumbersError)) throw error;
      unread.push(error);
    }
  }
  if (unread.length > 0 && !arrays.some(({ shape }) => shape.length > 0)) throw unread[0];
  return arrays;
}
