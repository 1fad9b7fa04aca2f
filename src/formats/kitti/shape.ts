// A lidar scan as KITTI saves it has no header: only float32 x, y, z and intensity for each point.
import type { Head } from "../head.js";

/** nuScenes adds a fifth number, and Waymo's converted scans a sixth. */
const WIDTHS = [4, 5, 6];
/** In metres. */
const FARTHEST_RETURN = 1e4;
const PROBED_POINTS = 1024;

/** How many numbers a point has, if this is such a scan. With the wrong count, coordinates land among the intensities. */
export function scanWidthOf({ name, bytes, size }: Omit<Head, "text">): number | undefined {
  if (!/\.bin(\.gz)?$/i.test(name)) return undefined;
  const isMeasure = (value: number): boolean =>
    value === 0 || (Math.abs(value) > 1e-30 && Math.abs(value) < FARTHEST_RETURN);
  const fits = (width: number): boolean => {
    const points = Math.min(PROBED_POINTS, Math.floor(bytes.length / (4 * width)));
    const numbersOf = (column: number): number[] =>
      Array.from({ length: points }, (_, point) => bytes.readFloatLE(4 * (width * point + column))).filter(
        (value) => !Number.isNaN(value),
      );
    return (
      [0, 1, 2].flatMap(numbersOf).every(isMeasure) && numbersOf(3).every((value) => value >= 0 && value < 2 ** 16)
    );
  };
  return (/\.pcd\.bin/i.test(name) ? [5] : WIDTHS).find((width) => size % (4 * width) === 0 && fits(width));
}
