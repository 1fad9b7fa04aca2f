/** The attribute that holds a triangle's paint, in Bambu Studio's files and in PrusaSlicer's. */
export const PAINT_KEYS = ["paint_color", "slic3rpe:mmu_segmentation"];

/** Slicers stop splitting a triangle long before this. */
const DEEPEST = 64;

/**
 * The filament that covers most of a painted triangle, numbered from 1; or 0 if that part is unpainted.
 *
 * The code is a tree, in hexadecimal digits read from the right. A digit's low two bits say how many sides the piece is
 * split along, and one more piece than that follows. If none, the high bits are its filament, where 3 means that further
 * digits add to it, up to the first that is not F.
 */
export function mainFilament(code: string): number {
  const areas = new Map<number, number>();
  let at = code.length;
  const next = (): number => Number.parseInt(code[--at], 16) || 0;
  const readPiece = (area: number, depth: number): void => {
    const digit = next();
    const pieces = (digit & 3) + 1;
    if (pieces > 1) {
      for (let piece = 0; piece < pieces && depth < DEEPEST; piece++) readPiece(area / pieces, depth + 1);
      return;
    }
    let filament = digit >> 2;
    for (let more = filament === 3 ? 15 : 0; more === 15; filament += more) more = next();
    areas.set(filament, (areas.get(filament) ?? 0) + area);
  };
  readPiece(1, 0);
  let [main, largest] = [0, 0];
  for (const [filament, area] of areas) if (area > largest) [main, largest] = [filament, area];
  return main;
}
