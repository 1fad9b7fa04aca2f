// A frame of splats. They are projected and sorted by depth, and then listed once for each tile that they reach. A stable
// sort of that list by tile leaves each tile's splats together and in order, ready to be blended.
import type { GpuContext, Output } from "./context.js";
import type { GpuJob } from "./messages.js";
import { DIGIT_BITS, DIGITS, FOOTPRINT_BYTES, GROUP_SIDE, MOST_GROUPS, SPLAT_TILE } from "./records.js";

const ENTRY_BYTES = 8;
const BLENDED_BYTES = 8;
/** Enough to keep the largest GPU busy. A longer list has longer blocks. */
const MOST_BLOCKS = 2048;
const LEAST_BLOCK_LENGTH = 4 * DIGITS;
/** A slow GPU blends so many splats into tiles in a fraction of a second, which keeps clear of a driver's watchdog. */
const MOST_BLENDED_AT_ONCE = 2 ** 22;

/** A list of keys and ids, and as much room to sort it into. */
type Lists = readonly [entries: GPUBuffer, spare: GPUBuffer];

function blocksOf(count: number): Record<"count" | "blocks" | "blockLength", number> {
  const blockLength = Math.max(LEAST_BLOCK_LENGTH, DIGITS * Math.ceil(count / (MOST_BLOCKS * DIGITS)));
  return { count, blocks: Math.ceil(count / blockLength), blockLength };
}

export async function blendSplats(context: GpuContext, { area, samples, splatCount }: GpuJob): Promise<Output[]> {
  const pixelBytes = 4 * area.width * area.rows;
  const footprints = context.buffer("footprints", FOOTPRINT_BYTES * splatCount);
  const counts = context.buffer("counts", 4 * DIGITS * (MOST_BLOCKS + 1));
  const blended = context.buffer("blended", BLENDED_BYTES * area.width * area.rows * samples);
  const pixels = context.buffer("pixels", pixelBytes);
  const listsFor = (name: string, count: number): Lists => [
    context.buffer(name, ENTRY_BYTES * count),
    context.buffer(`spare ${name}`, ENTRY_BYTES * count),
  ];
  const bound = (lists: Lists): GPUBuffer[] => [footprints, ...lists, counts, blended, pixels];
  const sort = (lists: Lists, count: number, bits: number): Lists => {
    for (let shift = 0; shift < bits && count > 0; shift += DIGIT_BITS) {
      const values = { ...blocksOf(count), shift };
      context.dispatch("countDigits", values, bound(lists), values.blocks);
      context.dispatch("sumRows", values, bound(lists), DIGITS);
      context.dispatch("moveEntries", values, bound(lists), values.blocks);
      lists = [lists[1], lists[0]];
    }
    return lists;
  };

  const all = { ...area, ...blocksOf(splatCount) };
  const projected = listsFor("splats", splatCount);
  context.dispatch("project", all, bound(projected), all.blocks);
  const byDepth = sort(projected, splatCount, 32);
  context.dispatch("countTiles", all, bound(byDepth), all.blocks);
  context.dispatch("sumRows", all, bound(byDepth), 1);
  const count = await context.read({ buffer: counts, length: 4 }, ({ buffer }) => new Uint32Array(buffer)[0]);

  const [columns, rows] = [area.width, area.rows].map((side) => Math.ceil((side * Math.sqrt(samples)) / SPLAT_TILE));
  const tiles = columns * rows;
  const listed = listsFor("tiles", count);
  context.dispatch("listTiles", all, bound([byDepth[0], listed[0]]), all.blocks);
  const byTile = sort(listed, count, Math.log2(tiles));

  const parts = Math.min(tiles, Math.ceil(Math.max(count / MOST_BLENDED_AT_ONCE, tiles / MOST_GROUPS)));
  for (let part = 0; part < parts; part++) {
    if (part > 0) await context.finish();
    context.dispatch("blend", { ...area, count, part, parts }, bound(byTile), Math.ceil((tiles - part) / parts));
  }
  const [across, down] = [area.width, area.rows].map((side) => Math.ceil(side / GROUP_SIDE));
  context.dispatch("composite", area, bound(byTile), across, down);
  return [{ buffer: pixels, length: pixelBytes }];
}
