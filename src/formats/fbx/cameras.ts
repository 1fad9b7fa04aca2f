// assimp's glTF keeps the node of each camera, but not its lens.
import { toRadians } from "../../math/angle.js";
import { DEFAULT_FOV } from "../../scene/camera.js";
import type { FbxRecord } from "./records.js";

export interface FbxCamera {
  /** Of its node. */
  readonly name: string;
  readonly fov: number;
}

const MM_PER_INCH = 25.4;

export function camerasIn(records: readonly FbxRecord[]): FbxCamera[] {
  const names = new Map<string, string>();
  const lenses = new Map<string, Map<string, number>>();
  // An object's properties follow it. Those that it leaves out are in the template for all cameras.
  const template = new Map<string, number>();
  let properties: Map<string, number> | undefined;
  for (const { name, values } of records) {
    const [id, label = "", kind] = values;
    if (name === "P") {
      properties?.set(id, Number(values[4]));
      continue;
    }
    properties = name === "PropertyTemplate" && id === "FbxCamera" ? template : undefined;
    if (kind !== "Camera") continue;
    if (name === "Model") names.set(id, label.split("\0")[0].replace(/^Model::/, ""));
    if (name !== "NodeAttribute") continue;
    properties = new Map(template);
    lenses.set(id, properties);
  }
  return records.flatMap(({ name: record, values: [, source, target] }) => {
    const [lens, name] = [lenses.get(source), names.get(target)];
    return record === "C" && lens && name !== undefined ? { name, fov: fovOf(lens) } : [];
  });
}

/** Programs disagree on which way `FieldOfView` is measured, but all give the film's size and the focal length. */
function fovOf(lens: ReadonlyMap<string, number>): number {
  const [width, height, focalLength, degrees] = ["FilmWidth", "FilmHeight", "FocalLength", "FieldOfView"].map(
    (name) => lens.get(name) ?? Number.NaN,
  );
  const fromFilm = 2 * Math.atan((Math.min(width, height) * MM_PER_INCH) / (2 * focalLength));
  return [fromFilm, toRadians(degrees)].find((fov) => fov > 1e-4 && fov < 3.14) ?? DEFAULT_FOV;
}
