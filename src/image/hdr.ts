// Radiance's RGBE pictures: lines of text, an empty line, the size, and then scanlines of four bytes a pixel.

/** Linear red, green and blue of each pixel, all finite and none negative. Row 0 is the top. */
export interface HdrImage {
  /** As the user gave it, if they named the file. */
  readonly path?: string;
  readonly width: number;
  readonly height: number;
  readonly rgb: Float32Array;
}

/** The largest file that is read. Photographed skies go up to about 29,000 pixels across. */
const LARGEST = { side: 32_768, pixels: 32_768 * 16_384 };
/** A picture with a longer side than this is shrunk as it is read. */
const LONGEST_KEPT_SIDE = 2048;
/** Far above the sun in any unit, and far enough below the largest float32 that sums of light stay finite. */
const BRIGHTEST = 1e12;
const LONGEST_HEADER = 65_536;

/** Throws one line: the name, if given, and the cause. */
export function decodeHdr(data: Uint8Array, name?: string): HdrImage {
  const fail = (cause: string): never => {
    throw new Error(name === undefined ? cause : `${name}: ${cause}`);
  };
  const { across, along, exposure, start } = readHeader(Buffer.from(data.buffer, data.byteOffset, data.length), fail);
  const [columns, rows] = sizeOf(across, along);
  if (Math.max(columns, rows) > LARGEST.side || columns * rows > LARGEST.pixels) {
    fail(`${columns}x${rows} pixels is over the limit of ${LARGEST.side}x${LARGEST.pixels / LARGEST.side}`);
  }

  // The fourth byte is an exponent that the other three have in common. 0 is black.
  const scales = new Float64Array(256).map(
    (_, byte) => byte && Math.min(2 ** (byte - 136) / exposure, BRIGHTEST / 255),
  );
  const scanlines = new ScanlineReader(data, start, along.length, (cause) =>
    fail(`damaged Radiance picture: ${cause}`),
  );
  const light = new Float64Array(4 * along.length);
  return shrink(across, along, () => {
    const rgbe = scanlines.next();
    for (let at = 0; at < rgbe.length; at++) light[at] = scales[rgbe[at | 3]] * rgbe[at];
    return light;
  });
}

/** Four numbers for each pixel of a scanline, of which the first three are its light. They are asked for in order. */
type Scanlines = (line: number) => ArrayLike<number>;

/** From a picture of any size, whose rows run from the top down. Light that is negative or not a number is black. */
export function shrunkPanorama(width: number, height: number, rows: Scanlines): HdrImage {
  return shrink(
    { name: "Y", length: height, isReversed: false },
    { name: "X", length: width, isReversed: false },
    rows,
  );
}

function shrink(across: Axis, along: Axis, scanlines: Scanlines): HdrImage {
  const factor = Math.min(1, LONGEST_KEPT_SIDE / Math.max(across.length, along.length));
  const [width, height] = sizeOf(across, along).map((side) => Math.max(1, Math.round(factor * side)));
  const [lines, pixels] = [across, along].map((axis) =>
    axis.name === "X" ? boxFilter(axis, width, 3) : boxFilter(axis, height, 3 * width),
  );
  const rgb = new Float32Array(3 * width * height);
  const shrunk = new Float64Array(3 * (pixels.count + 1));
  for (let line = 0; line < across.length; line++) {
    shrinkScanline(scanlines(line), pixels, shrunk);
    addScanline(shrunk, lines.near[line], lines.offsetOf(lines.bins[line]), pixels, rgb);
    if (lines.far[line] > 0) addScanline(shrunk, lines.far[line], lines.offsetOf(lines.bins[line] + 1), pixels, rgb);
  }
  return { width, height, rgb };
}

const sizeOf = (across: Axis, along: Axis): number[] =>
  along.name === "X" ? [along.length, across.length] : [across.length, along.length];

/** The file's first axis runs across its scanlines, and the second along each. */
interface Axis {
  readonly name: string;
  readonly length: number;
  /** Right to left, or bottom to top. */
  readonly isReversed: boolean;
}

function readHeader(bytes: Buffer, fail: (cause: string) => never) {
  const text = bytes.toString("latin1", 0, LONGEST_HEADER);
  if (!text.startsWith("#?")) fail("not a Radiance .hdr picture");
  const size = /\n\r?\n([-+])([XY]) +(\d{1,10}) +([-+])((?!\2)[XY]) +(\d{1,10}) *\r?\n/.exec(text);
  if (!size) return fail("damaged Radiance picture: its header does not give its size");
  const header = text.slice(0, size.index);
  if (/^FORMAT=(?! *32-bit_rle_rgbe)/m.test(header)) fail("the Radiance picture is not in RGB; save it as RGBE");
  const [across, along] = [1, 4].map((at): Axis => {
    const [sign, name, length] = size.slice(at, at + 3);
    return { name, length: Number(length), isReversed: sign === (name === "X" ? "-" : "+") };
  });
  if (across.length === 0 || along.length === 0) fail("the Radiance picture has no pixels");
  // Each program that scaled the pixels added a line with its factor. Some write 0 for none.
  const factors = [...header.matchAll(/^EXPOSURE=(.*)/gm)].map(([, factor]) => Number.parseFloat(factor));
  const exposure = factors.reduce((product, factor) => product * (factor > 0 && factor < Infinity ? factor : 1), 1);
  return { across, along, exposure, start: size.index + size[0].length };
}

type BoxFilter = ReturnType<typeof boxFilter>;

/**
 * Shrinks an axis to `count` bins that lie `stride` numbers apart in the result. Each place along the axis adds to one
 * bin with the weight `near`, and with the weight `far` to the next.
 */
function boxFilter({ length, isReversed }: Axis, count: number, stride: number) {
  const bins = new Uint32Array(length).map((_, at) => Math.floor((at * count) / length));
  const far = new Float64Array(length).map((_, at) => Math.max(0, ((at + 1) * count) / length - (bins[at] + 1)));
  const near = far.map((weight) => count / length - weight);
  return { count, bins, near, far, offsetOf: (bin: number): number => stride * (isReversed ? count - 1 - bin : bin) };
}

function shrinkScanline(light: ArrayLike<number>, { bins, near, far }: BoxFilter, into: Float64Array): void {
  into.fill(0);
  for (let pixel = 0; pixel < bins.length; pixel++) {
    for (let channel = 0, at = 3 * bins[pixel]; channel < 3; channel++, at++) {
      const given = light[4 * pixel + channel];
      const value = given > 0 ? Math.min(given, BRIGHTEST) : 0;
      into[at] += near[pixel] * value;
      into[at + 3] += far[pixel] * value;
    }
  }
}

function addScanline(shrunk: Float64Array, weight: number, start: number, pixels: BoxFilter, rgb: Float32Array): void {
  for (let bin = 0; bin < pixels.count; bin++) {
    const at = start + pixels.offsetOf(bin);
    for (let channel = 0; channel < 3; channel++) rgb[at + channel] += weight * shrunk[3 * bin + channel];
  }
}

/** Unpacks one scanline after another. Each may be flat, or run-length coded in the old way or the new. */
class ScanlineReader {
  readonly #rgbe: Uint8Array;

  constructor(
    private readonly bytes: Uint8Array,
    private at: number,
    private readonly length: number,
    private readonly fail: (cause: string) => never,
  ) {
    this.#rgbe = new Uint8Array(4 * length);
  }

  /** Valid until the next call. */
  next(): Uint8Array {
    const { bytes, at, length } = this;
    // No flat pixel starts so, since one of its three mantissas would be 128 or more.
    const isNew = length >= 8 && length < 2 ** 15 && bytes[at] === 2 && bytes[at + 1] === 2 && bytes[at + 2] < 128;
    if (isNew) this.#readChannels();
    else this.#readPixels();
    return this.#rgbe;
  }

  /** 2, 2 and the length; then for each channel, counts followed by that many bytes or, above 128, by one to repeat. */
  #readChannels(): void {
    const { bytes, length } = this;
    const rgbe = this.#rgbe;
    const start = this.#take(4);
    if (256 * bytes[start + 2] + bytes[start + 3] !== length) this.fail("a scanline has the wrong length");
    for (let channel = 0; channel < 4; channel++) {
      for (let pixel = 0; pixel < length; ) {
        const code = bytes[this.#take(1)];
        const step = code > 128 ? 0 : 1;
        const end = pixel + (step ? code : code - 128);
        if (end > length) this.fail("a run is longer than its scanline");
        for (let from = this.#take(step ? code : 1); pixel < end; pixel++, from += step)
          rgbe[4 * pixel + channel] = bytes[from];
      }
    }
  }

  /** A pixel of 1, 1, 1 repeats the last. Its fourth byte is the count, or the next byte of the count if it follows another. */
  #readPixels(): void {
    const { bytes } = this;
    const rgbe = this.#rgbe;
    for (let to = 0, unit = 1; to < rgbe.length; ) {
      const from = this.#take(4);
      if (to > 0 && bytes[from] === 1 && bytes[from + 1] === 1 && bytes[from + 2] === 1) {
        const end = to + 4 * unit * bytes[from + 3];
        if (!(end <= rgbe.length)) this.fail("a run is longer than its scanline");
        for (; to < end; to++) rgbe[to] = rgbe[to - 4];
        unit *= 256;
      } else {
        for (let channel = 0; channel < 4; channel++) rgbe[to++] = bytes[from + channel];
        unit = 1;
      }
    }
  }

  /** Passes over some bytes, and returns where they start. */
  #take(count: number): number {
    this.at += count;
    if (this.at > this.bytes.length) this.fail("it is cut short");
    return this.at - count;
  }
}
