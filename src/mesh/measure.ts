import type { Mat4 } from "../math/mat4.js";
import { type Edges, NO_MATE } from "./edges.js";
import { faceNormal } from "./face-normal.js";
import { type Mesh, sequence } from "./mesh.js";

/** The area of a mesh's triangles after a transform. */
export function surfaceArea({ positions, indices }: Mesh, m: Mat4): number {
  const [xx, yx, zx, , xy, yy, zy, , xz, yz, zz] = m;
  // The cofactors, which take a cross product of two edges to that of the transformed edges.
  const [ax, ay, az] = [yy * zz - zy * yz, zy * xz - xy * zz, xy * yz - yy * xz];
  const [bx, by, bz] = [yz * zx - zz * yx, zz * xx - xz * zx, xz * yx - yz * xx];
  const [cx, cy, cz] = [yx * zy - zx * yy, zx * xy - xx * zy, xx * yy - yx * xy];
  const normal = new Float64Array(3);
  let doubled = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const own = faceNormal(positions, 3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2], normal, 0);
    const x = ax * normal[0] + bx * normal[1] + cx * normal[2];
    const y = ay * normal[0] + by * normal[1] + cy * normal[2];
    const z = az * normal[0] + bz * normal[1] + cz * normal[2];
    doubled += own * Math.sqrt(x * x + y * y + z * z);
  }
  return doubled / 2;
}

/** One connected piece of a closed mesh. */
interface Shell {
  /** Negative where most of it faces inwards. */
  volume: number;
  /** The lowest x, y and z, then the highest. */
  readonly box: Float32Array;
}

/** An inward shell is sought inside only this many of the largest outward ones, so that time stays linear. */
const MOST_CONTAINERS = 1000;

/** The volume inside a closed mesh, less its cavities, whichever way its triangles are wound. */
export function enclosedVolume(mesh: Mesh, edges: Edges): number {
  const shells = findShells(mesh, edges).sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  // The largest shell is no cavity, so it shows which way is out.
  const outward = Math.sign(shells[0]?.volume ?? 0);
  const containers = shells.filter(({ volume }) => volume * outward > 0).slice(0, MOST_CONTAINERS);
  const isCavity = ({ volume, box }: Shell): boolean =>
    volume * outward < 0 &&
    containers.some((outer) => box.every((side, at) => (at < 3 ? side > outer.box[at] : side < outer.box[at])));
  return shells.reduce((sum, shell) => sum + Math.abs(shell.volume) * (isCavity(shell) ? -1 : 1), 0);
}

function findShells({ positions, vertexCount }: Mesh, edges: Edges): Shell[] {
  const { corners } = edges;
  const windings = agreeOnWinding(edges);
  const pieces = labelPieces(corners, vertexCount);
  const shells = new Map<number, Shell>();
  const normal = new Float64Array(3);
  for (let at = 0; at < corners.length; at += 3) {
    const piece = pieces[corners[at]];
    let shell = shells.get(piece);
    if (!shell) {
      shell = { volume: 0, box: new Float32Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3) };
      shells.set(piece, shell);
    }
    const doubled = faceNormal(positions, 3 * corners[at], 3 * corners[at + 1], 3 * corners[at + 2], normal, 0);
    for (let axis = 0; axis < 3; axis++) {
      // The tetrahedron between the triangle and one vertex of its shell.
      const height = positions[3 * corners[at] + axis] - positions[3 * piece + axis];
      shell.volume += (windings[at / 3] * doubled * height * normal[axis]) / 6;
      for (let corner = at; corner < at + 3; corner++) {
        const value = positions[3 * corners[corner] + axis];
        if (value < shell.box[axis]) shell.box[axis] = value;
        if (value > shell.box[axis + 3]) shell.box[axis + 3] = value;
      }
    }
  }
  return [...shells.values()];
}

/** 1 for each triangle that is wound like most of the surface that it is joined to, and -1 for the others. */
function agreeOnWinding({ corners, mates }: Edges): Int8Array {
  const windings = new Int8Array(corners.length / 3);
  const queue = new Uint32Array(windings.length);
  for (let seed = 0; seed < windings.length; seed++) {
    if (windings[seed] !== 0) continue;
    windings[seed] = 1;
    queue[0] = seed;
    let [size, votes] = [1, 0];
    for (let at = 0; at < size; at++) {
      const triangle = queue[at];
      votes += windings[triangle];
      for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const neighbor = Math.floor(mates[edge] / 3);
        if (mates[edge] === NO_MATE || windings[neighbor] !== 0) continue;
        // Triangles that agree run along their shared edge in opposite directions.
        windings[neighbor] = corners[edge] === corners[mates[edge]] ? -windings[triangle] : windings[triangle];
        queue[size++] = neighbor;
      }
    }
    if (votes < 0) for (let at = 0; at < size; at++) windings[queue[at]] *= -1;
  }
  return windings;
}

/** For each vertex, one vertex that stands for all that are connected to it, by union-find. */
function labelPieces(corners: Uint32Array, vertexCount: number): Uint32Array {
  const parents = sequence(vertexCount);
  const root = (start: number): number => {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let at = 0; at < corners.length; at += 3) {
    const first = root(corners[at]);
    parents[root(corners[at + 1])] = first;
    parents[root(corners[at + 2])] = first;
  }
  return parents.map((_, vertex) => root(vertex));
}
