// Geomview's Object File Format: counts, then a line for each vertex, then a line for each face.

import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { omitVertex, zeroNonFinite } from "../finite.js";
import { Growing } from "../growing.js";
import { checkLimit, isPlace, LIMITS, overLimit } from "../limits.js";
import { polygonAtCorners, readPolygons } from "../polygons.js";
import type { InputFile } from "../reader.js";
import { Scanner } from "../scanner.js";
import { Colors } from "./colors.js";
import { type OffHeader, readOffHeader } from "./header.js";

/** A weighted position, a normal, a colour and texture coordinates. */
const MOST_VERTEX_NUMBERS = 13;

export async function readOff(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const scanner = new Scanner(file);
  const header = readOffHeader(scanner);
  const vertices = await readVertices(scanner, header, stage(observer, 0, 0.5));
  const { indices, diagonals, colors } = await readFaces(scanner, header.faces, vertices.positions, observer);
  if (header.faces === 0) (await import("../cloud/unmeasured.js")).omitUnmeasured(vertices.positions);
  const mesh = new Mesh(
    header.faces === 0
      ? { ...vertices, primitive: "points" }
      : { ...vertices, indices, diagonals, colors: colors ?? vertices.colors },
  );
  scanner.omissions.report(observer, mesh.count > 0);
  const scene = new Scene();
  scene.add(new SceneObject(mesh));
  scene.provenance = { format: "OFF" };
  return scene;
}

function startLine(scanner: Scanner, index: number, count: number, items: string): void {
  scanner.skipBlankLines();
  if (scanner.done) throw scanner.fault(`cut short: it has ${index} of its ${count} ${items}`);
}

async function readVertices(scanner: Scanner, header: OffHeader, observer: LoadObserver) {
  const { vertices: count, hasNormals, hasColors, hasUvs, hasWeights } = header;
  const positions = new Float64Array(3 * count);
  const normals = hasNormals ? new Float32Array(3 * count) : undefined;
  const colors = new Colors();
  const numbers = new Float64Array(MOST_VERTEX_NUMBERS);
  const normalAt = hasWeights ? 4 : 3;
  const colorAt = normalAt + (hasNormals ? 3 : 0);
  await countInSteps(count, observer.progress, (first, end) => {
    for (let vertex = first; vertex < end; vertex++) {
      startLine(scanner, vertex, count, "vertices");
      const given = scanner.numbers(numbers, 0, numbers.length, colorAt);
      if (given < colorAt) throw scanner.fault(`vertex ${vertex} needs ${colorAt} numbers, but has ${given}`);
      const at = 3 * vertex;
      for (let axis = 0; axis < 3; axis++) {
        positions[at + axis] = hasWeights ? numbers[axis] / numbers[3] : numbers[axis];
        if (normals) normals[at + axis] = numbers[normalAt + axis];
      }
      if (!isPlace(positions[at], positions[at + 1], positions[at + 2])) {
        omitVertex(positions.subarray(at, at + 3), scanner.omissions, (cause) =>
          scanner.fault(`vertex ${vertex} ${cause}`),
        );
      }
      const further = given - colorAt - (hasUvs ? 2 : 0);
      // Some programs leave the N or the C out of the keyword. Where they write both, the normal comes first.
      const skipped = further >= 6 && !hasNormals ? 3 : 0;
      colors.set(vertex, numbers, colorAt + skipped, further - skipped);
      scanner.nextLine();
    }
  });
  return {
    positions,
    normals: normals && zeroNonFinite(normals),
    colors: hasColors || !colors.mayBeNormals ? colors.finish(count) : undefined,
  };
}

async function readFaces(scanner: Scanner, count: number, positions: Float64Array, observer: LoadObserver) {
  const [listed, sizes, vertices] = [
    new Growing(Uint32Array, scanner.bytes.length / 4),
    new Growing(Uint32Array),
    positions.length / 3,
  ];
  const colors = new Colors();
  const line = new Growing(Float64Array);
  const readFace = (face: number): void => {
    scanner.numbers(line.reserve(1), 0, 1);
    const size = line.values[0];
    if (!Number.isInteger(size) || size < 0) throw scanner.fault(`face ${face} must start with its number of corners`);
    if (size > LIMITS["corners in one face"])
      throw scanner.fault(`face ${face} has ${overLimit("corners in one face")}`);
    const corners = line.reserve(size + 4);
    const given = scanner.numbers(corners, 0, size + 4, size);
    if (given < size) throw scanner.fault(`face ${face} needs ${size} corners, but has ${given}`);
    const kept = listed.reserve(listed.length + size);
    for (let at = 0; at < size; at++) {
      kept[listed.length++] = corners[at];
      if (corners[at] >>> 0 === corners[at] && corners[at] < vertices) continue;
      throw scanner.fault(`face ${face} uses vertex ${corners[at]}, but the file has ${vertices}, numbered from 0`);
    }
    if (size < 3) scanner.omit("faces", `face ${face} needs 3 corners, but has ${size}`);
    sizes.push(size);
    colors.set(face, corners, size, given - size);
  };
  await countInSteps(count, stage(observer, 0.5, 0.9).progress, (first, end) => {
    for (let face = first; face < end; face++) {
      startLine(scanner, face, count, "faces");
      readFace(face);
      scanner.nextLine();
    }
    checkLimit(scanner.file, "triangles", listed.length - 2 * sizes.length);
  });
  const values = colors.finish(count);
  const list = { listed: listed.finish(), sizes: sizes.finish() };
  if (!values && list.sizes.every((size) => size === 3)) return { indices: list.listed };
  const [fault, { progress }] = [(cause: string) => scanner.fault(cause), stage(observer, 0.9, 1)];
  const corners = await readPolygons(list, positions, scanner.omissions, fault, progress);
  const { vertices: indices, diagonals } = corners;
  return { indices, diagonals, colors: values && { values, indices: polygonAtCorners(corners) } };
}
