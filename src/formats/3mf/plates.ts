// Bambu Studio and OrcaSlicer export sliced plates as a 3MF archive that holds G-code for each plate.
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { readGcode } from "../gcode/index.js";
import type { InputFile } from "../reader.js";
import { ZipFolder } from "../zip/folder.js";

const PLATE = /^Metadata\/plate_(\d+)\.gcode$/i;
/** A model part that is larger than this is taken to have triangles. */
const LARGEST_EMPTY_MODEL = 2 ** 20;
/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.3;

/** The paths of the plates, in order. None for a project that has a model too, unless it is named as G-code. */
export async function platesIn(folder: ZipFolder, name: string): Promise<string[]> {
  const numberOf = (path: string): number => Number(PLATE.exec(path)?.[1]);
  const plates = [...folder.files.keys()].filter((path) => PLATE.test(path));
  if (!/\.gcode\.3mf$/i.test(name) && (await hasTriangles(folder))) return [];
  return plates.sort((a, b) => numberOf(a) - numberOf(b));
}

/** For where a file can be only one model. Undefined if there are no plates to show. */
export async function readFirstPlate(file: InputFile, observer: LoadObserver): Promise<Scene | undefined> {
  const folder = await ZipFolder.open(file);
  const plates = await platesIn(folder, file.name);
  if (plates.length === 0) return undefined;
  if (plates.length > 1) observer.warn(`${file.name}: only the first of its ${plates.length} plates is shown`);
  const { name } = folder.nameOf(plates[0]);
  const bytes = await folder.read(plates[0], name, stage(observer, 0, UNPACKING).progress);
  return readGcode({ ...file, name, bytes }, stage(observer, UNPACKING, 1));
}

async function hasTriangles(folder: ZipFolder): Promise<boolean> {
  for (const [path, { uncompressedSize }] of folder.files) {
    if (!/\.model$/i.test(path)) continue;
    if (uncompressedSize > LARGEST_EMPTY_MODEL) return true;
    if (/[<:]triangle\s/.test((await folder.read(path)).toString("latin1"))) return true;
  }
  return false;
}
