// Where a solid's volume lies. Each face and an apex span a cone, and the cones' signed moments add up to the solid's.
import type { Mat4 } from "../../math/mat4.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import type { Triangles } from "../../mesh/measure.js";

export type Tensor = readonly [Vec3, Vec3, Vec3];

export interface Distribution {
  readonly volume: number;
  readonly centroid: Vec3;
  /** The integral of x y over the solid, and so on, about the centroid. */
  readonly spread: Tensor;
}

/**
 * The moments of some faces: their area vector's x, y and z; their cone's volume; their area; and the integrals over the
 * cone of x, y and z, and then of xx, yy, zz, xy, yz and zx.
 */
export const [CONE, AREA, FIRST, SECOND, MOMENTS] = [3, 4, 5, 8, 14];

/** Adds a triangle, whose corners begin at `a`, `b` and `c` in a list. The apex is at zero. Returns its area. */
export function addCone(points: Float64Array, a: number, b: number, c: number, moments: Float64Array): number {
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  const nx = (uy * vz - uz * vy) / 2;
  const ny = (uz * vx - ux * vz) / 2;
  const nz = (ux * vy - uy * vx) / 2;
  const volume = (nx * points[a] + ny * points[a + 1] + nz * points[a + 2]) / 3;
  const weight = volume / 20;
  for (let x = 0; x < 3; x++) {
    const y = x === 2 ? 0 : x + 1;
    const sum = points[a + x] + points[b + x] + points[c + x];
    const otherSum = points[a + y] + points[b + y] + points[c + y];
    const squares = points[a + x] * points[a + x] + points[b + x] * points[b + x] + points[c + x] * points[c + x];
    const products = points[a + x] * points[a + y] + points[b + x] * points[b + y] + points[c + x] * points[c + y];
    moments[FIRST + x] += (volume * sum) / 4;
    moments[SECOND + x] += weight * (squares + sum * sum);
    moments[SECOND + 3 + x] += weight * (products + sum * otherSum);
  }
  const area = Math.sqrt(nx * nx + ny * ny + nz * nz);
  moments[0] += nx;
  moments[1] += ny;
  moments[2] += nz;
  moments[CONE] += volume;
  moments[AREA] += area;
  return area;
}

const tensorOf = (entry: (row: number, column: number) => number): Tensor => {
  const rowOf = (row: number): Vec3 => [entry(row, 0), entry(row, 1), entry(row, 2)];
  return [rowOf(0), rowOf(1), rowOf(2)];
};

/** From the moments of a closed skin, which were taken about `apex`. */
export function distributionOf(moments: Float64Array, apex: Vec3): Distribution {
  const volume = moments[CONE];
  const mean = vec3.scale(vec3.at(moments.subarray(FIRST), 0), 1 / (volume || 1));
  const secondOf = (row: number, column: number): number =>
    moments[SECOND + (row === column ? row : 3 + ((row + 1) % 3 === column ? row : column))];
  const spread = tensorOf((row, column) => secondOf(row, column) - volume * mean[row] * mean[column]);
  return { volume, centroid: vec3.add(apex, mean), spread };
}

/** Of a closed surface that winds once round its inside. */
export function distributionWithin({ points, corners }: Triangles): Distribution {
  const apex = vec3.at(points, corners[0]);
  const [moments, triangle] = [new Float64Array(MOMENTS), new Float64Array(9)];
  for (let first = 0; first < corners.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * corners[first + corner];
      for (let axis = 0; axis < 3; axis++) triangle[3 * corner + axis] = points[at + axis] - apex[axis];
    }
    addCone(triangle, 0, 3, 6, moments);
  }
  return distributionOf(moments, apex);
}

export function transformed({ volume, centroid, spread }: Distribution, matrix: Mat4): Distribution {
  const growth = Math.abs(mat4.determinant(matrix));
  const rows = tensorOf((row, column) => matrix[4 * column + row]);
  const halfway = tensorOf((row, column) => vec3.dot(rows[row], spread[column]));
  return {
    volume: growth * volume,
    centroid: mat4.transformPoint(matrix, centroid),
    spread: tensorOf((row, column) => growth * vec3.dot(halfway[row], rows[column])),
  };
}

export const NO_SPACE: Distribution = { volume: 0, centroid: vec3.ZERO, spread: [vec3.ZERO, vec3.ZERO, vec3.ZERO] };

/** Of two solids that do not overlap, by the parallel axis theorem. */
export function combined(one: Distribution, other: Distribution): Distribution {
  if (one.volume === 0) return other;
  const volume = one.volume + other.volume;
  const [apart, weight] = [vec3.subtract(other.centroid, one.centroid), (one.volume * other.volume) / volume];
  return {
    volume,
    centroid: vec3.addScaled(one.centroid, apart, other.volume / volume),
    spread: tensorOf((row, at) => one.spread[row][at] + other.spread[row][at] + weight * apart[row] * apart[at]),
  };
}

/** The inertia tensor about the centroid. */
export function inertiaOf({ spread }: Distribution, density: number): Tensor {
  const trace = spread[0][0] + spread[1][1] + spread[2][2];
  return tensorOf((row, column) => density * ((row === column ? trace : 0) - spread[row][column]));
}
