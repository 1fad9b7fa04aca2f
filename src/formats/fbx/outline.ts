import type { Axis } from "../../math/vec3.js";
import { camerasIn, type FbxCamera } from "./cameras.js";
import type { FbxRecord } from "./records.js";

/** What an FBX file says about itself. */
export interface Outline {
  readonly up: Axis;
  /** Up is along the negative axis. */
  readonly isUpsideDown: boolean;
  readonly unit: string | undefined;
  /** Every picture that it names, embedded or not. */
  readonly files: readonly string[];
  /** The names of the materials whose transparency comes from a texture. */
  readonly cutOuts: readonly string[];
  readonly cameras: readonly FbxCamera[];
}

const CENTIMETRES = { mm: 0.1, cm: 1, in: 2.54, dm: 10, ft: 30.48, yd: 91.44, m: 100, km: 100_000 };

export function outlineOf(records: readonly FbxRecord[]): Outline {
  const named = (pattern: RegExp) => records.filter(({ name }) => pattern.test(name)).map(({ values }) => values);
  const properties = named(/^P$/);
  const setting = (name: string): number => Number(properties.find(([key]) => key === name)?.[4]);
  const scale = setting("UnitScaleFactor");
  // A connection is its kind, a source, a target, and the target's property.
  const clear = new Set(named(/^C$/).flatMap(([, , target, slot = ""]) => (/^Transparen/.test(slot) ? target : [])));
  return {
    up: (["x", "y", "z"] as const)[setting("UpAxis")] ?? "y",
    cameras: camerasIn(records),
    isUpsideDown: setting("UpAxisSign") < 0,
    unit: Object.entries(CENTIMETRES).find(([, length]) => Math.abs(scale / length - 1) < 1e-4)?.[0],
    files: [...new Set(named(/^(Relative)?Filename$/i).flatMap(([path]) => path || []))],
    // A name is "Material::NAME" in text, and NAME, two control bytes and "Material" in binary.
    cutOuts: named(/^Material$/).flatMap(([id, name = ""]) =>
      clear.has(id) ? name.split("\0")[0].replace(/^Material::/, "") : [],
    ),
  };
}
