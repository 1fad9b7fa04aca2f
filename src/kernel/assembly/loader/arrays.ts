export function intAt(array: usize, index: u32): u32 {
  return load<u32>(array + 4 * index);
}

export function setIntAt(array: usize, index: u32, value: u32): void {
  store<u32>(array + 4 * index, value);
}

/** Adds 1 to an entry, and returns what it was. */
export function increment(array: usize, index: u32): u32 {
  const value = intAt(array, index);
  setIntAt(array, index, value + 1);
  return value;
}

/** In an array of three floats for each vertex. */
export function coordinate(vectors: usize, vertex: u32, axis: u32): f64 {
  return load<f32>(vectors + 12 * vertex + 4 * axis);
}

export function greatestOf(array: usize, count: u32): u32 {
  let four = i32x4.splat(0);
  let index: u32 = 0;
  for (; index + 4 <= count; index += 4) four = i32x4.max_u(four, v128.load(array + 4 * index));
  four = i32x4.max_u(four, v128.shuffle<u32>(four, four, 2, 3, 0, 1));
  let greatest = max<u32>(i32x4.extract_lane(four, 0), i32x4.extract_lane(four, 1));
  for (; index < count; index++) greatest = max(greatest, intAt(array, index));
  return greatest;
}
