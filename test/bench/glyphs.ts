// Converts pictures to block glyphs, beside chafa: npm run bench:glyphs -- PICTURE...
// Needs chafa and ImageMagick.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { pictureSize } from "../../src/terminal/glyph-sets.js";
import { printPicture } from "../../src/terminal/print.js";
import { channels, Emulator } from "../terminal/emulator.js";

const [COLUMNS, ROWS] = [200, 50];
/** The coarsest grid on which every block glyph's edges lie. Errors are measured on it. */
const FINE = { width: 2, height: 6 };
/** The same characters on both sides. To chafa, `vhalf` is the top and bottom halves, and `hhalf` the left and right. */
const SYMBOLS = { half: "vhalf+space", quadrant: "quad+half+space", sextant: "sextant+hhalf+space" };
const RUNS = 15;
/** chafa is timed at its quickest setting, and its error is the least at any of these. */
const WORK = [1, 5, 9];

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const output = (program, args) => execFileSync(program, args, { maxBuffer: 2 ** 28 });

/** With no compression or filter, so that chafa spends next to no time on decoding. */
const STORED = ["-define", "png:compression-level=0", "-define", "png:compression-filter=1"];

/** Writes a file with each pixel the mean of what it covers. */
function scale(source, width, height, name) {
  const file = path.join(folder, name);
  output("convert", [
    source,
    "-background",
    "black",
    "-flatten",
    "-scale",
    `${width}x${height}!`,
    ...STORED,
    `PNG24:${file}`,
  ]);
  return file;
}

const rgbaOf = (file) => output("convert", [file, "-depth", "8", "rgba:-"]);

function chafa(file, glyphs, work, size = `${COLUMNS}x${ROWS}`) {
  const options = `-f symbols -c full --stretch --threads 1 --work ${work} --symbols ${SYMBOLS[glyphs]} --size ${size}`;
  return output("chafa", [...options.split(" "), file]).toString();
}

function quickest(job) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    job();
    return performance.now() - start;
  });
  return Math.min(...times);
}

async function errorOf(text, truth) {
  const emulator = new Emulator(COLUMNS, ROWS + 1);
  await emulator.write(text.replaceAll("\n", "\r\n"));
  const shown = emulator.pixels(FINE.width, FINE.height).slice(0, truth.length / 4);
  const squares = shown.flatMap((color, at) => channels(color).map((value, n) => (value - truth[4 * at + n]) ** 2));
  return Math.sqrt(squares.reduce((sum, square) => sum + square) / squares.length);
}

const rows = [];
for (const given of process.argv.slice(2)) {
  const source = scale(given, 8 * COLUMNS, 24 * ROWS, "source.png");
  const truth = rgbaOf(scale(source, FINE.width * COLUMNS, FINE.height * ROWS, "truth.png"));
  const dot = scale(source, 1, 1, "dot.png");
  for (const glyphs of Object.keys(SYMBOLS)) {
    const { width, height } = pictureSize(glyphs, COLUMNS, ROWS);
    const small = scale(source, width, height, "small.png");
    const picture = new Framebuffer(width, height);
    picture.data.set(rgbaOf(small));
    const chafaErrors = await Promise.all(
      [source, small].flatMap((file) => WORK.map((work) => errorOf(chafa(file, glyphs, work), truth))),
    );
    rows.push({
      picture: path.basename(given),
      glyphs,
      "rastty ms": +quickest(() => printPicture(picture, { glyphs })).toFixed(1),
      "chafa ms": +(quickest(() => chafa(small, glyphs, 1)) - quickest(() => chafa(dot, glyphs, 1, "1x1"))).toFixed(1),
      "rastty error": +(await errorOf(printPicture(picture, { glyphs }), truth)).toFixed(2),
      "chafa error": +Math.min(...chafaErrors).toFixed(2),
    });
  }
}
rmSync(folder, { recursive: true });
console.log(`${COLUMNS}x${ROWS} cells, one thread, from the same pixels; chafa is at --work 1, less its start-up.`);
console.log("Error is the RMS of 255; chafa's is its least, at any --work, from those pixels or the full picture.");
console.table(rows);
