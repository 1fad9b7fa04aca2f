// The denoiser's picture: for each row, a row of floats for each `FilterPlane`, so that four neighbours load as one vector.
import { Denoiser, FILTER_BORDER, FilterPlane } from "../layout";

export function planeBytes(): usize {
  return load<usize>(Denoiser.planeBytes);
}

/** The address of a row's first pixel in its first plane. */
export function rowAt(row: i32): usize {
  return load<usize>(Denoiser.planes) + usize(row * FilterPlane.count) * planeBytes() + 4 * FILTER_BORDER;
}

export function jobRow(index: i32): i32 {
  return load<i32>(Denoiser.firstRow) + index;
}

export function hasRow(row: i32): bool {
  return u32(row) < load<u32>(Denoiser.rows);
}

/** One plane of four pixels. */
export function fourAt(pixel: usize, plane: i32): v128 {
  return v128.load(pixel + plane * planeBytes());
}

export function putFour(pixel: usize, plane: i32, values: v128): void {
  v128.store(pixel + plane * planeBytes(), values);
}

/** Four planes of one pixel. */
export function acrossPlanes(pixel: usize, plane: i32): v128 {
  const bytes = planeBytes();
  const at = pixel + plane * bytes;
  return f32x4(load<f32>(at), load<f32>(at + bytes), load<f32>(at + 2 * bytes), load<f32>(at + 3 * bytes));
}

export function putAcrossPlanes(pixel: usize, plane: i32, values: v128): void {
  const bytes = planeBytes();
  const at = pixel + plane * bytes;
  v128.store32_lane(at, values, 0);
  v128.store32_lane(at + bytes, values, 1);
  v128.store32_lane(at + 2 * bytes, values, 2);
  v128.store32_lane(at + 3 * bytes, values, 3);
}
