// The map from directions to a square, as the kernel's physical/environment.ts has it.

/** Writes the unit direction at (u, v), each from 0 to 1, and returns the steradians for each unit of the map's area there. */
export function directionAt(u: number, v: number, direction: Float64Array): number {
  let x = 2 * u - 1;
  let z = 2 * v - 1;
  const y = 1 - Math.abs(x) - Math.abs(z);
  if (y < 0) {
    const foldedX = (1 - Math.abs(z)) * (x < 0 ? -1 : 1);
    z = (1 - Math.abs(x)) * (z < 0 ? -1 : 1);
    x = foldedX;
  }
  const scale = 1 / Math.sqrt(x * x + y * y + z * z);
  direction[0] = x * scale;
  direction[1] = y * scale;
  direction[2] = z * scale;
  return 4 * scale * scale * scale;
}

/** A square of red, green, blue and a spare float, inside a border one texel wide: the kernel's `FloatImage`. */
export class FloatImage {
  readonly texels: Float32Array;

  constructor(readonly side: number) {
    this.texels = new Float32Array(4 * (side + 2) ** 2);
  }

  /** Where a texel starts. -1 and `side` are in the border. */
  at(x: number, y: number): number {
    return 4 * ((y + 1) * (this.side + 2) + x + 1);
  }

  /** Off any edge of an octahedral map lies the same edge, mirrored about its middle. */
  foldBorder(): this {
    const { side, texels } = this;
    const last = side - 1;
    const copy = (to: number, from: number): unknown => texels.copyWithin(to, from, from + 4);
    for (let along = 0; along < side; along++) {
      copy(this.at(along, -1), this.at(last - along, 0));
      copy(this.at(along, side), this.at(last - along, last));
      copy(this.at(-1, along), this.at(0, last - along));
      copy(this.at(side, along), this.at(last, last - along));
    }
    for (const x of [0, last]) {
      for (const y of [0, last]) copy(this.at(x ? side : -1, y ? side : -1), this.at(last - x, last - y));
    }
    return this;
  }
}
