// The adaptive arithmetic coding of the LAZ specification, for the table of chunks. The library that decodes the points
// can read that table only along with the whole file.

const LEAST_LENGTH = 2 ** 24;
const SYMBOL_BITS = 15;
const BIT_BITS = 13;
/** Of a long correction, only so many leading bits are modelled. */
const MODELLED_BITS = 8;

/** How likely each symbol is, learnt from those so far at longer and longer intervals. */
class SymbolModel {
  /** For each symbol, the sum of the likelihoods of those before it. */
  readonly starts: number[] = [];
  #counts: number[];
  #interval: number;
  #untilUpdate: number;

  constructor(symbols: number) {
    this.#counts = new Array(symbols).fill(1);
    this.#update();
    this.#interval = this.#untilUpdate = (symbols + 6) >> 1;
  }

  count(symbol: number): void {
    this.#counts[symbol]++;
    if (--this.#untilUpdate > 0) return;
    this.#update();
    this.#interval = this.#untilUpdate = Math.min((5 * this.#interval) >> 2, (this.#counts.length + 6) << 3);
  }

  #update(): void {
    const total = (): number => this.#counts.reduce((a, b) => a + b);
    if (total() > 2 ** SYMBOL_BITS) this.#counts = this.#counts.map((count) => (count + 1) >> 1);
    const scale = Math.floor(2 ** 31 / total());
    for (let symbol = 0, sum = 0; symbol < this.#counts.length; sum += this.#counts[symbol++]) {
      this.starts[symbol] = (scale * sum) >>> (31 - SYMBOL_BITS);
    }
  }
}

class BitModel {
  likelihoodOfZero = 2 ** (BIT_BITS - 1);
  #zeros = 1;
  #total = 2;
  #interval = 4;
  #untilUpdate = 4;

  count(bit: number): void {
    this.#zeros += 1 - bit;
    this.#total++;
    if (--this.#untilUpdate > 0) return;
    if (this.#total > 2 ** BIT_BITS) {
      this.#zeros = (this.#zeros + 1) >> 1;
      this.#total = Math.max(this.#zeros + 1, (this.#total + 1) >> 1);
    }
    this.likelihoodOfZero = (this.#zeros * Math.floor(2 ** 31 / this.#total)) >>> (31 - BIT_BITS);
    this.#interval = this.#untilUpdate = Math.min((5 * this.#interval) >> 2, 64);
  }
}

/** Reads 32-bit integers, each stored as a correction to a prediction. Past the end, the bytes are taken to be zero. */
export class IntegerDecoder {
  readonly #bytes: Uint8Array;
  /** For each context, of how many bits a correction has; and for each number of bits, of the correction. */
  readonly #widths: SymbolModel[] = [];
  readonly #corrections: SymbolModel[] = [];
  readonly #smallCorrection = new BitModel();
  #at = 0;
  #value = 0;
  #length = 2 ** 32 - 1;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    while (this.#at < 4) this.#value = 256 * this.#value + (bytes[this.#at++] ?? 0);
  }

  next(predicted: number, context: number): number {
    this.#widths[context] ??= new SymbolModel(33);
    return (predicted + this.#correction(this.#symbol(this.#widths[context]))) >>> 0;
  }

  #correction(width: number): number {
    if (width === 0) return this.#bit(this.#smallCorrection);
    if (width === 32) return -(2 ** 31);
    const plainBits = Math.max(0, width - MODELLED_BITS);
    this.#corrections[width] ??= new SymbolModel(2 ** (width - plainBits));
    const code = this.#symbol(this.#corrections[width]) * 2 ** plainBits + this.#plain(plainBits);
    return code >= 2 ** (width - 1) ? code + 1 : code - (2 ** width - 1);
  }

  #symbol(model: SymbolModel): number {
    const { starts } = model;
    const unit = this.#length >>> SYMBOL_BITS;
    const symbol = starts.findLastIndex((start) => start * unit <= this.#value);
    this.#narrow(starts[symbol] * unit, symbol + 1 < starts.length ? starts[symbol + 1] * unit : this.#length);
    model.count(symbol);
    return symbol;
  }

  #bit(model: BitModel): number {
    const border = model.likelihoodOfZero * (this.#length >>> BIT_BITS);
    const bit = this.#value >= border ? 1 : 0;
    this.#narrow(bit ? border : 0, bit ? this.#length : border);
    model.count(bit);
    return bit;
  }

  #plain(bits: number): number {
    if (bits > 19) return this.#plain(16) + 2 ** 16 * this.#plain(bits - 16);
    if (bits === 0) return 0;
    const unit = this.#length >>> bits;
    const number = Math.floor(this.#value / unit);
    this.#narrow(number * unit, (number + 1) * unit);
    return number;
  }

  #narrow(start: number, end: number): void {
    this.#value -= start;
    for (this.#length = end - start; this.#length < LEAST_LENGTH; this.#length *= 256) {
      this.#value = (256 * this.#value + (this.#bytes[this.#at++] ?? 0)) % 2 ** 32;
    }
  }
}
