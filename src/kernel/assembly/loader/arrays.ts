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
