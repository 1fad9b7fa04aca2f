// A batch measures the spacing of its own points only. Where batches cover the same ground, as with several scans or a
// file in no order, the points are closer than that. This finds by how much.
import type { Box } from "../math/bounds.js";
import { separation } from "../math/bounds.js";
import type { Vec3 } from "../math/vec3.js";
import { type Block, Packing, pointOf, zOf } from "./cloud-block.js";

/** An enum, so that the hot loop gets literals. */
enum Grid {
  /** A row of cells is the bits of one word. */
  cells = 32,
  /** Leaves the top five of a coordinate's twenty bits. */
  shift = 15,
}

const PROBES = 4;
/** Batches that only border on each other seem to overlap by up to this much. */
const SLACK = 1.5;

/** Where within its box a block has points. */
export interface Footprint {
  readonly box: Box;
  readonly cellSize: number;
  /** A bit for each cell of a grid. */
  readonly cells: Int32Array;
  /** Points for each unit of area. */
  readonly density: number;
  /** A few of its points. */
  readonly probes: readonly Vec3[];
}

export function footprintOf(block: Block): Footprint {
  const { words, count, box, step } = block;
  const cells = new Int32Array(Grid.cells * Grid.cells);
  let occupied = 0;
  for (let at = 0; at < words.length; at += 2) {
    const y = (words[at + 1] & Packing.axisMask) >>> Grid.shift;
    const row = (zOf(words[at], words[at + 1]) >>> Grid.shift) * Grid.cells + y;
    const bit = 1 << ((words[at] & Packing.axisMask) >>> Grid.shift);
    if (cells[row] & bit) continue;
    cells[row] |= bit;
    occupied++;
  }
  const cellSize = step * 2 ** Grid.shift;
  // The very first points of a block lie at its corners.
  const probes = Array.from({ length: PROBES }, (_, probe) => pointOf(block, Math.max(0, (count >> 3) - 1 - probe)));
  return { box, cellSize, cells, density: count / (occupied * cellSize ** 2), probes };
}

export class Overlaps {
  constructor(
    private readonly footprints: Footprint[] = [],
    /** At each probe of each block, the density of the other batches. */
    private readonly densities: number[] = [],
  ) {}

  copy(): Overlaps {
    return new Overlaps([...this.footprints], [...this.densities]);
  }

  add(batch: readonly Footprint[]): void {
    const { footprints, densities } = this;
    const earlier = footprints.length;
    for (const footprint of batch) {
      const own = footprints.push(footprint) - 1;
      densities.push(...footprint.probes.map(() => 0));
      for (let other = 0; other < earlier; other++) {
        if (separation(footprint.box, footprints[other].box) > 0) continue;
        this.#probe(own, footprints[other]);
        this.#probe(other, footprint);
      }
    }
  }

  /** For each block, its true spacing over the one that it measured. */
  spacingFactors(): Float32Array {
    return Float32Array.from(this.footprints, ({ density }, block) => {
      const others = Math.min(...this.densities.slice(PROBES * block, PROBES * (block + 1)));
      return Math.min(1, Math.sqrt(SLACK / (1 + others / density))) || 1;
    });
  }

  #probe(block: number, { box: { min }, cellSize, cells, density }: Footprint): void {
    const { probes } = this.footprints[block];
    for (let probe = 0; probe < PROBES; probe++) {
      const x = (probes[probe][0] - min[0]) / cellSize;
      const y = (probes[probe][1] - min[1]) / cellSize;
      const z = (probes[probe][2] - min[2]) / cellSize;
      if (Math.min(x, y, z) <= -1 || Math.max(x, y, z) >= Grid.cells) continue;
      if (cells[(z | 0) * Grid.cells + (y | 0)] & (1 << x)) this.densities[PROBES * block + probe] += density;
    }
  }
}
