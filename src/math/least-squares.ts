// Linear least squares, by the normal equations. A system of n unknowns is n rows of n + 1 numbers, zero at first.

/** Adds to the upper triangle of the normal equations. The last of `row` is its right-hand side. */
export function addEquation(system: Float64Array, row: ArrayLike<number>, weight: number): void {
  const width = row.length;
  for (let i = 0; i < width - 1; i++) {
    const factor = weight * row[i];
    for (let j = i; j < width; j++) system[i * width + j] += factor * row[j];
  }
}

/** Gaussian elimination, which needs no pivots since the matrix is positive definite. It uses the system up. */
export function solve(system: Float64Array, count: number): Float64Array {
  const width = count + 1;
  for (let pivot = 0; pivot < count; pivot++) {
    for (let i = pivot + 1; i < count; i++) {
      const factor = system[pivot * width + i] / system[pivot * width + pivot];
      for (let j = i; j < width; j++) system[i * width + j] -= factor * system[pivot * width + j];
    }
  }
  const solution = new Float64Array(count);
  for (let i = count - 1; i >= 0; i--) {
    let rest = system[i * width + count];
    for (let j = i + 1; j < count; j++) rest -= system[i * width + j] * solution[j];
    solution[i] = rest / system[i * width + i];
  }
  return solution;
}

/** The `count` unknowns that best fit the equations. Each is their factors, and then its right-hand side. */
export function leastSquares(count: number, equations: readonly number[][], weights?: readonly number[]): Float64Array {
  const system = new Float64Array(count * (count + 1));
  for (const [at, row] of equations.entries()) addEquation(system, row, weights?.[at] ?? 1);
  return solve(system, count);
}
