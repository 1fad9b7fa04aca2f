// Every shape fits the box from -1 to 1, and the round ones stand on the y axis.
import { wholeNumberFrom } from "../arguments/check.js";
import type { Vec2 } from "../math/vec2.js";
import type { Vec3 } from "../math/vec3.js";
import * as vec3 from "../math/vec3.js";
import { Mesh } from "./mesh.js";

/** A sheet of quads, seen from its front with u running to the right and v down, each from 0 to 1. */
interface Patch {
  readonly columns: number;
  readonly rows: number;
  at(u: number, v: number): { position: Vec3; normal: Vec3; uv?: Vec2 };
}

const { x: X, y: Y, z: Z } = vec3.AXES;
const opposite = (axis: Vec3): Vec3 => vec3.scale(axis, -1);

/** Two triangles a face, in the order +x, -x, +y, -y, +z, -z. Each face shows the whole texture. */
export function cube(): Mesh {
  const face = (normal: Vec3, up: Vec3): Patch => square(normal, up, normal);
  const sides = (axis: Vec3): Patch[] => [face(axis, Y), face(opposite(axis), Y)];
  return stitch([...sides(X), face(Y, opposite(Z)), face(opposite(Y), Z), ...sides(Z)], true);
}

/** Lies in y = 0 and faces +y. */
export function plane(): Mesh {
  return stitch([square(Y, opposite(Z), vec3.ZERO)], false);
}

/** `segments` is the number of quads around the equator. */
export function sphere(segments = 48): Mesh {
  checkSegments(segments);
  const meridian = (v: number): Profile => {
    const [y, radius] = onCircle(v / 2);
    return { point: [radius, y], normal: [radius, y] };
  };
  return stitch([revolve(segments, Math.ceil(segments / 2), meridian)], true);
}

export function cylinder(segments = 48): Mesh {
  checkSegments(segments);
  const wall = revolve(segments, 1, (v) => ({ point: [1, 1 - 2 * v], normal: [1, 0] }));
  return stitch([cap(segments, 1), wall, cap(segments, -1)], true);
}

/** Its tip points up. */
export function cone(segments = 48): Mesh {
  checkSegments(segments);
  // One row would shade as a fan of stripes, since the tip has no one normal.
  const rows = Math.ceil(segments / 8);
  const wall = revolve(segments, rows, (v) => ({ point: [v, 1 - 2 * v], normal: [2, 1] }));
  return stitch([wall, cap(segments, -1)], true);
}

/** Lies flat, like a ring on a table. */
export function torus(segments = 48): Mesh {
  checkSegments(segments);
  const tube = 0.3;
  const section = (v: number): Profile => {
    const [y, outwards] = onCircle(v);
    return { point: [1 - tube + tube * outwards, tube * y], normal: [outwards, y] };
  };
  return stitch([revolve(segments, Math.ceil(segments / 2), section)], true);
}

/** A trefoil that faces +z. `segments` is the number of quads along it. */
export function knot(segments = 240): Mesh {
  checkSegments(segments);
  const tube = 0.16;
  const curve = (turns: number): Vec3 => {
    const [[cos2, sin2], [cos3, sin3]] = [onCircle(2 * turns), onCircle(3 * turns)];
    return vec3.scale([(2 + cos3) * sin2, (2 + cos3) * cos2, 1.2 * sin3], (1 - tube) / 3);
  };
  const at: Patch["at"] = (u, v) => {
    const center = curve(u % 1);
    const tangent = vec3.normalize(vec3.subtract(curve((u % 1) + 1e-6), center));
    const side = vec3.normalize(vec3.cross(tangent, Z));
    const [cos, sin] = onCircle(v);
    const normal = vec3.addScaled(vec3.scale(side, cos), vec3.cross(tangent, side), sin);
    return { position: vec3.addScaled(center, normal, tube), normal };
  };
  return stitch([{ columns: segments, rows: Math.max(3, Math.ceil(segments / 12)), at }], true);
}

/** Fewer than three enclose nothing. */
const checkSegments = (segments: number): number => wholeNumberFrom(segments, "segments", 3);

/** Cosine and sine, exact at whole and half turns so that seams and poles close without a gap. */
function onCircle(turns: number): Vec2 {
  const radians = 2 * Math.PI * (turns % 1);
  return [Math.cos(radians), turns % 0.5 === 0 ? 0 : Math.sin(radians)];
}

function square(normal: Vec3, up: Vec3, center: Vec3): Patch {
  const right = vec3.cross(up, normal);
  const position = (u: number, v: number): Vec3 =>
    vec3.addScaled(vec3.addScaled(center, right, 2 * u - 1), up, 1 - 2 * v);
  return { columns: 1, rows: 1, at: (u, v) => ({ position: position(u, v), normal }) };
}

/** A point of an outline and its normal, each as distance from the y axis and height. */
interface Profile {
  readonly point: Vec2;
  readonly normal: Vec2;
}

/** Sweeps an outline around the y axis, with the seam at the back. */
function revolve(columns: number, rows: number, outline: (v: number) => Profile): Patch {
  const at: Patch["at"] = (u, v) => {
    const [cos, sin] = onCircle(u);
    const sweep = ([radius, y]: Vec2): Vec3 => [-radius * sin, y, -radius * cos];
    const { point, normal } = outline(v);
    return { position: sweep(point), normal: vec3.normalize(sweep(normal)) };
  };
  return { columns, rows, at };
}

function cap(segments: number, y: 1 | -1): Patch {
  const disc = revolve(segments, 1, (v) => ({ point: [y > 0 ? v : 1 - v, y], normal: [0, y] }));
  const at: Patch["at"] = (u, v) => {
    const { position, normal } = disc.at(u, v);
    return { position, normal, uv: [(1 + position[0]) / 2, (1 + y * position[2]) / 2] };
  };
  return { ...disc, at };
}

/** In both halves of a quad, the diagonal runs from the last corner to the first. */
const DIAGONAL = 0b100;

function stitch(patches: readonly Patch[], solid: boolean): Mesh {
  const [positions, normals, uvs, indices, diagonals]: number[][] = [[], [], [], [], []];
  const coincide = (a: number, b: number): boolean => vec3.equals(vec3.at(positions, a), vec3.at(positions, b));
  const addQuad = (topLeft: number, bottomLeft: number): void => {
    const [topRight, bottomRight] = [topLeft + 1, bottomLeft + 1];
    // At a pole, one side of the quad has no length, and only one triangle is left.
    const [lower, upper] = [!coincide(bottomLeft, bottomRight), !coincide(topLeft, topRight)];
    if (lower) indices.push(topLeft, bottomLeft, bottomRight);
    if (upper) indices.push(bottomRight, topRight, topLeft);
    diagonals.push(...(lower && upper ? [DIAGONAL, DIAGONAL] : [0]));
  };
  for (const { columns, rows, at } of patches) {
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [u, v] = [column / columns, row / rows];
        const { position, normal, uv = [u, v] } = at(u, v);
        const vertex = positions.push(...position) / 3 - 1;
        normals.push(...normal);
        uvs.push(...uv);
        if (row > 0 && column > 0) addQuad(vertex - columns - 2, vertex - 1);
      }
    }
  }
  return new Mesh({
    positions,
    indices: Uint32Array.from(indices),
    normals: { values: Float32Array.from(normals) },
    uvs: { values: Float32Array.from(uvs) },
    diagonals: Uint8Array.from(diagonals),
    solid,
  });
}
