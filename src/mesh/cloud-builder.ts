import { Cloud } from "./cloud.js";
import { type Block, unpackPoints } from "./cloud-block.js";
import { Overlaps } from "./cloud-overlap.js";
import type { PointBatch } from "./cloud-pack.js";
import { Mesh } from "./mesh.js";
import type { MeshData, PointClass } from "./mesh-data.js";

/** About how many points a cloud's proxy has. */
const PROXY_POINTS = 2 ** 14;

/** For properties whose values are kinds: what each value stands for. */
export type ClassTables = ReadonlyMap<string, (value: number) => PointClass>;

/** Gathers batches that have the same properties. It can make a cloud of them at any time, and copies no points to do so. */
export class CloudBuilder {
  count = 0;
  readonly #batches: PointBatch[] = [];
  readonly #overlaps = new Overlaps();

  constructor(private readonly classTables: ClassTables = new Map()) {}

  add(batch: PointBatch): void {
    this.#batches.push(batch);
    this.#overlaps.add(batch.footprints);
    for (const { count } of batch.blocks) this.count += count;
  }

  /** `standIn` is a sample of the points that are yet to come. It is part of this cloud only. */
  build(standIn?: PointBatch): Cloud {
    const batches = standIn ? [...this.#batches, standIn] : this.#batches;
    const overlaps = this.#overlaps.copy();
    if (standIn) overlaps.add(standIn.footprints);
    const classes = new Map<string, PointClass[]>();
    for (const [name, classOf] of this.classTables) {
      const occurs = (value: number): boolean => batches.some(({ occurring }) => occurring.get(name)?.[value]);
      const values = Array.from({ length: 256 }, (_, value) => value).filter(occurs);
      if (values.length > 0) classes.set(name, values.map(classOf));
    }
    const blocks = batches.flatMap((batch) => batch.blocks);
    return new Cloud(
      blocks,
      overlaps.spacingFactors(),
      new Mesh({ ...sampleOf(batches, blocks), primitive: "points", classes }),
    );
  }
}

function sampleOf(batches: readonly PointBatch[], blocks: readonly Block[]): MeshData {
  const fraction = Math.min(1, PROXY_POINTS / blocks.reduce((sum, { count }) => sum + count, 0));
  const pieces = [
    ...batches.map(({ extremes }) => extremes),
    ...blocks.map((block) => unpackPoints(block, Math.ceil(fraction * block.count))),
  ];
  const total = pieces.reduce((sum, { count }) => sum + count, 0);
  const positions = new Float64Array(3 * total);
  const colors = new Uint8Array(4 * total).fill(255);
  const properties = new Map([...(pieces[0]?.properties.keys() ?? [])].map((name) => [name, new Float32Array(total)]));
  let first = 0;
  for (const piece of pieces) {
    positions.set(piece.positions, 3 * first);
    for (const [name, values] of piece.properties) properties.get(name)?.set(values.subarray(0, piece.count), first);
    for (let at = 0; piece.colors && at < 3 * piece.count; at++)
      colors[4 * first + at + Math.floor(at / 3)] = piece.colors[at];
    first += piece.count;
  }
  return { positions, properties, colors: batches.some(({ hasColor }) => hasColor) ? { values: colors } : undefined };
}
