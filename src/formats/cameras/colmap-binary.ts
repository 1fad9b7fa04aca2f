// Each file is a 64-bit count and that many records, little-endian.

import { countInSteps } from "../../threads/steps.js";
import { ByteCursor } from "../byte-cursor.js";
import { checkLimit } from "../limits.js";
import { FormatError } from "../reader.js";
import { type Encoding, LENS_MODELS, lensOf } from "./colmap-records.js";

/** The least that each record takes, and what follows a photograph or a point for each sighting. */
const BYTES = { lens: 40, photograph: 73, point: 51, feature: 24, sighting: 8 };

class Cursor extends ByteCursor {
  doubles(count: number): number[] {
    return Array.from({ length: count }, () => this.double());
  }

  count(what: string, leastBytes: number): number {
    const count = this.int64();
    const room = Math.floor(this.remaining / leastBytes);
    if (count >= 0 && count <= room) return count;
    throw new FormatError(
      this.file,
      `cut short, or not from COLMAP: it states ${count} ${what}, but has room for ${room}`,
    );
  }
}

export const binaryEncoding: Encoding = {
  lenses(file) {
    const cursor = new Cursor(file);
    const length = cursor.count("cameras", BYTES.lens);
    checkLimit(file, "training cameras", length);
    const lenses = Array.from({ length }, () => {
      const [id, number, width, height] = [cursor.uint32(), cursor.uint32(), cursor.int64(), cursor.int64()];
      const model = LENS_MODELS[number];
      if (!model) throw new FormatError(file, `camera ${id} has the unknown model ${number}`);
      return [id, lensOf(model, width, height, cursor.doubles(model.parameters))] as const;
    });
    return new Map(lenses);
  },

  photographs(file) {
    const cursor = new Cursor(file);
    const length = cursor.count("images", BYTES.photograph);
    checkLimit(file, "training cameras", length);
    return Array.from({ length }, () => {
      cursor.skip(4);
      const [[w, x, y, z, tx, ty, tz], lens, name] = [cursor.doubles(7), cursor.uint32(), cursor.text("utf8")];
      cursor.skip(BYTES.feature * cursor.int64());
      return { name, lens, rotation: [x, y, z, w], translation: [tx, ty, tz] };
    });
  },

  async points(file, observer) {
    const cursor = new Cursor(file);
    const count = cursor.count("points", BYTES.point);
    const [positions, errors] = [new Float64Array(3 * count), new Float32Array(count)];
    const colors = new Uint8Array(4 * count).fill(255);
    await countInSteps(count, observer.progress, (first, end) => {
      for (let point = first; point < end; point++) {
        cursor.skip(8);
        for (let axis = 0; axis < 3; axis++) positions[3 * point + axis] = cursor.double();
        for (let channel = 0; channel < 3; channel++) colors[4 * point + channel] = cursor.uint8();
        errors[point] = cursor.double();
        cursor.skip(BYTES.sighting * cursor.int64());
      }
    });
    return { positions, colors, errors };
  },
};
