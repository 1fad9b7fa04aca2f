// Gives each patch of primitives its own small list of vertices.
import { intAt, setIntAt } from "./arrays";

/** A byte numbers them. */
const CLUSTER_VERTICES = 256;

let indices: usize = 0;
let cornerCount: u32 = 0;
let diagonals: usize = 0;
/** Each entry is overwritten, once read, with the primitive that it names. */
let order: usize = 0;
/** The addresses of the attributes that can differ between corners at one position, and then 0. */
let perCorner: usize = 0;
/** For each of the mesh's vertices its latest copy, or -1; and for each copy in this cluster, the one before it. */
let latestCopy: usize = 0;
const earlierCopy = memory.data(4 * CLUSTER_VERTICES);
let corners: usize = 0;
let firstPrimitives: usize = 0;
let firstVertices: usize = 0;
let clusterCount: u32 = 0;

/** The last three arrays are the result, as `Clusters` in src/mesh describes it. */
export function beginClusters(
  meshIndices: usize,
  cornersEach: u32,
  meshDiagonals: usize,
  sorted: usize,
  attributes: usize,
  copies: usize,
  toCorners: usize,
  toFirstPrimitives: usize,
  toFirstVertices: usize,
): void {
  indices = meshIndices;
  cornerCount = cornersEach;
  diagonals = meshDiagonals;
  order = sorted;
  perCorner = attributes;
  latestCopy = copies;
  corners = toCorners;
  firstPrimitives = toFirstPrimitives;
  firstVertices = toFirstVertices;
  clusterCount = 0;
  setIntAt(firstPrimitives, 0, 0);
  setIntAt(firstVertices, 0, 0);
}

/** Returns how many clusters there are so far. */
export function addPatches(patchEnds: usize, first: u32, end: u32): u32 {
  for (let patch = first; patch < end; patch++) {
    const patchEnd = intAt(patchEnds, patch);
    while (intAt(firstPrimitives, clusterCount) < patchEnd) addCluster(patchEnd);
  }
  return clusterCount;
}

/** Takes primitives for as long as their vertices fit. */
function addCluster(end: u32): void {
  const mayDiffer = intAt(perCorner, 0) !== 0;
  const first: i32 = intAt(firstVertices, clusterCount);
  let next = first;
  let index = intAt(firstPrimitives, clusterCount);
  for (; index < end && next - first <= CLUSTER_VERTICES - i32(cornerCount); index++) {
    const primitive = intAt(order, index);
    let packed = diagonals ? u32(load<u8>(diagonals + primitive)) << 24 : 0;
    for (let place: u32 = 0; place < cornerCount; place++) {
      const corner = primitive * cornerCount + place;
      const vertex = intAt(indices, corner);
      const latest: i32 = intAt(latestCopy, vertex);
      let copy = latest;
      while (mayDiffer && copy >= first && differ(intAt(corners, copy), corner))
        copy = intAt(earlierCopy, copy - first);
      if (copy < first) {
        copy = next++;
        setIntAt(earlierCopy, copy - first, latest);
        setIntAt(latestCopy, vertex, copy);
        setIntAt(corners, copy, corner);
      }
      packed |= (copy - first) << (8 * place);
    }
    setIntAt(order, index, packed);
  }
  clusterCount++;
  setIntAt(firstPrimitives, clusterCount, index);
  setIntAt(firstVertices, clusterCount, next);
}

function differ(a: u32, b: u32): bool {
  for (let index: u32 = 0; intAt(perCorner, index) !== 0; index++) {
    const values = intAt(perCorner, index);
    if (intAt(values, a) !== intAt(values, b)) return true;
  }
  return false;
}
