// A record to a line, except that a photograph's second line lists its features.
import { Byte, bufferOf } from "../byte.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote, Scanner } from "../scanner.js";
import { asUtf8 } from "../utf8.js";
import { type Encoding, LENS_MODELS, lensOf, type Photograph } from "./colmap-records.js";

/** Only lists of features and of sightings are longer, and they are not needed. */
const LONGEST_RECORD = 4096;

/** Every line but the comments. A `Scanner` would be slow to pass over the lists of features, which are most of a file. */
function* recordsOf(file: InputFile): Generator<{ words: string[]; fault(cause: string): FormatError }> {
  const bytes = bufferOf(asUtf8(file));
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(Byte.lineFeed, start) + 1 || bytes.length;
    const words = bytes.toString("utf8", start, Math.min(end, start + LONGEST_RECORD)).match(/\S+/g) ?? [];
    if (!words[0]?.startsWith("#")) yield { words, fault: (cause) => new FormatError(file, cause, line) };
    start = end;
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

  async points(file, observer) {
    const [positions, levels, errors] = [
      new Growing(Float64Array),
      new Growing(Float32Array),
      new Growing(Float32Array),
    ];
    const row = new Float64Array(8);
    const scanner = new Scanner({ name: file.name, bytes: asUtf8(file) });
    await scanner.readInSteps(observer, (end) => {
      for (; scanner.at < end; scanner.nextLine()) {
        const count = scanner.numbers(row, 0, row.length, 0);
        if (count === 0) continue;
        if (count < row.length) throw scanner.fault("a point needs a number, a position, a colour and an error");
        for (let axis = 1; axis < 4; axis++) positions.push(row[axis]);
        for (let channel = 4; channel < 8; channel++) levels.push(channel < 7 ? row[channel] : 255);
        checkLimit(file, "points", errors.length + 1);
        errors.push(row[7]);
      }
    });
    const colors = new Uint8Array(new Uint8ClampedArray(levels.finish()).buffer);
    return { positions: positions.finish(), colors, errors: errors.finish() };
  },
};
