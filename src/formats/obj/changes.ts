import type { Primitive } from "../../mesh/mesh.js";
import { Growing } from "../growing.js";
import type { ObjGeometry } from "./geometry.js";

/** A record is a value, then how many triangles, lines and points came before it. */
const FIELD = { triangles: 1, lines: 2, points: 3 };
const RECORD_LENGTH = 4;

/** A setting that holds until it is set again, as the material and the smoothing group do. It starts at 0. */
export class SettingChanges {
  readonly #records = new Growing(Uint32Array);

  set(value: number, { triangles, lines, points }: ObjGeometry): void {
    for (const field of [value, triangles, lines.length / 2, points.length]) this.#records.push(field);
  }

  /** The values that some triangle, line or point has. */
  valuesInUse({ triangles, lines, points }: ObjGeometry): number[] {
    const records = this.#records.finish();
    const used = new Set<number>();
    let [value, drawnBefore] = [0, 0];
    for (let at = 0; at < records.length; at += RECORD_LENGTH) {
      const drawn = records[at + FIELD.triangles] + records[at + FIELD.lines] + records[at + FIELD.points];
      if (drawn > drawnBefore) used.add(value);
      [value, drawnBefore] = [records[at], drawn];
    }
    if (triangles + lines.length / 2 + points.length > drawnBefore) used.add(value);
    return [...used];
  }

  /** The value at each of a mesh's primitives, unless it was never set. */
  spread(primitive: Primitive, count: number): Uint32Array | undefined {
    const records = this.#records.finish();
    if (records.length === 0) return undefined;
    const values = new Uint32Array(count);
    for (let at = 0; at < records.length; at += RECORD_LENGTH) {
      const from = at + FIELD[primitive];
      values.fill(records[at], records[from], records[from + RECORD_LENGTH] ?? count);
    }
    return values;
  }
}
