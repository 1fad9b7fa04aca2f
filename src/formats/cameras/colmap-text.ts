// A record to a line, except that a photograph's second line lists its features.
import { Byte, bufferOf } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { asUtf8 } from "../utf8.js";
import { type Encoding, LENS_MODELS, lensOf, type Photograph } from "./colmap-records.js";

/** Only lists of features and of sightings are longer, and they are not needed. */
const LONGEST_RECORD = 4096;
const LINES_A_STEP = 2 ** 13;
const [NEWLINE, HASH] = Buffer.from("\n#");

/** Every line but the comments, from its first word on. */
function* linesOf(file: InputFile): Generator<{ bytes: Buffer; start: number; end: number; line: number }> {
  const bytes = bufferOf(asUtf8(file));
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    while (start < end && bytes[start] <= Byte.space) start++;
    if (bytes[start] !== HASH) yield { bytes, start, end, line };
    start = end + 1;
  }
}

function* recordsOf(file: InputFile): Generator<{ words: string[]; fault(cause: string): FormatError }> {
  for (const { bytes, start, end, line } of linesOf(file)) {
    const words = bytes.toString("utf8", start, Math.min(end, start + LONGEST_RECORD)).match(/\S+/g) ?? [];
    yield { words, fault: (cause) => new FormatError(file, cause, line) };
  }
}

export const textEncoding: Encoding = {
  lenses(file) {
    const lenses: ReturnType<Encoding["lenses"]> = new Map();
    for (const { words, fault } of recordsOf(file)) {
      if (words.length === 0) continue;
      const [id, , width, height, ...values] = words.map(Number);
      const model = LENS_MODELS.find(({ name }) => name === words[1]);
      if (!model) throw fault(`${quote(words[1] ?? "")} is not one of COLMAP's camera models`);
      if (values.length < model.parameters) throw fault(`${model.name} needs ${model.parameters} parameters`);
      checkLimit(file, "training cameras", lenses.set(id, lensOf(model, width, height, values)).size);
    }
    return lenses;
  },

  photographs(file) {
    const photographs: Photograph[] = [];
    let expectsFeatures = false;
    for (const { words, fault } of recordsOf(file)) {
      // Some programs leave out the second line. Its tenth word would be a number, where a photograph has its name.
      const isFeatures: boolean = expectsFeatures && (words.length < 10 || !Number.isNaN(Number(words[9])));
      expectsFeatures = words.length > 0 && !isFeatures;
      if (!expectsFeatures) continue;
      const [, w, x, y, z, tx, ty, tz, lens] = words.map(Number);
      if (words.length < 10) throw fault("an image needs a number, a quaternion, a translation, a camera and a name");
      const name = words.slice(9).join(" ");
      checkLimit(
        file,
        "training cameras",
        photographs.push({ name, lens, rotation: [x, y, z, w], translation: [tx, ty, tz] }),
      );
    }
    return photographs;
  },

  async points(file, progress) {
    const [positions, levels, errors] = [
      new Growing(Float64Array),
      new Growing(Float32Array),
      new Growing(Float32Array),
    ];
    const row = new Float64Array(8);
    for (const { bytes, start, end, line } of linesOf(file)) {
      if (line % LINES_A_STEP === 0) await progress(start / bytes.length);
      if (start === end) continue;
      for (let column = 0, at = start; column < row.length; column++) {
        if (at >= end) throw new FormatError(file, "a point needs a number, a position, a colour and an error", line);
        const after = readDecimal(bytes, at, row, column, Decimal.exponent);
        while (bytes[at] > Byte.space) at++;
        if (at !== after) row[column] = Number.NaN;
        while (at < end && bytes[at] <= Byte.space) at++;
      }
      for (let axis = 1; axis < 4; axis++) positions.push(row[axis]);
      for (let channel = 4; channel < 8; channel++) levels.push(channel < 7 ? row[channel] : 255);
      checkLimit(file, "points", errors.length + 1);
      errors.push(row[7]);
    }
    const colors = new Uint8Array(new Uint8ClampedArray(levels.finish()).buffer);
    return { positions: positions.finish(), colors, errors: errors.finish() };
  },
};
