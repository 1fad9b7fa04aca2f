type Numbers = Float64Array | Float32Array | Int32Array | Uint32Array;

/** A typed array that is filled before its length is known. */
export class Growing<Values extends Numbers> {
  values: Values;
  length = 0;
  #capacity = 0;

  /** `guess` is allocated on first use. It may be generous, since pages that are never written take no memory. */
  constructor(
    private readonly type: new (length: number) => Values,
    private readonly guess = 64,
  ) {
    this.values = new type(0);
  }

  /** Makes `values` at least this long. What has not been written is zero. */
  reserve(capacity: number): Values {
    if (capacity > this.#capacity) this.#grow(capacity);
    return this.values;
  }

  push(value: number): void {
    this.reserve(this.length + 1)[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    this.reserve(this.length + values.length).set(values, this.length);
    this.length += values.length;
  }

  finish(length = this.length): Values {
    return this.reserve(length).subarray(0, length) as Values;
  }

  #grow(capacity: number): void {
    this.#capacity = Math.ceil(Math.max(capacity, 2 * this.#capacity, this.guess));
    const larger = new this.type(this.#capacity);
    larger.set(this.values);
    this.values = larger;
  }
}
