// Where the thumbnails go, in cells. Each tile is a picture inside a frame, whose lower edge holds the name.

export interface Grid {
  /** How many tiles show at once. */
  readonly across: number;
  readonly down: number;
  /** One tile, with its frame. */
  readonly width: number;
  readonly height: number;
  /** The corner of the first. */
  readonly left: number;
  readonly top: number;
}

/** In fewer rows than this, half-blocks do not tell one part from another. */
const LEAST_HEIGHT = 11;
/** A cell is about twice as tall as it is wide, and a tile is a little wider than square, for the name. */
const COLUMNS_A_ROW = 1.9;

/** The largest tiles with which all show at once, or else the smallest. The last column is left for a scroll bar. */
export function gridFor(count: number, columns: number, rows: number): Grid {
  const room = Math.max(1, columns - 1);
  const mostDown = Math.max(1, Math.floor(rows / LEAST_HEIGHT));
  for (let down = 1; ; down++) {
    const height = Math.floor(rows / down);
    const mostAcross = Math.max(1, Math.round(room / (COLUMNS_A_ROW * height)));
    if (mostAcross * down < count && down < mostDown) continue;
    const across = Math.min(mostAcross, Math.ceil(count / down));
    const width = Math.floor(room / across);
    return { across, down, width, height, left: (room - across * width) >> 1, top: (rows - down * height) >> 1 };
  }
}

/** The top left cell of the tile at a place on the screen, counted along the rows. */
export function cornerOf({ across, width, height, left, top }: Grid, place: number): [column: number, row: number] {
  return [left + (place % across) * width, top + Math.floor(place / across) * height];
}

export function placeAt({ across, down, width, height, left, top }: Grid, column: number, row: number) {
  const [x, y] = [Math.floor((column - left) / width), Math.floor((row - top) / height)];
  return x >= 0 && x < across && y >= 0 && y < down ? y * across + x : undefined;
}
