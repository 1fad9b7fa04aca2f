import { Growing } from "../growing.js";
import { isPlace, LIMITS, overLimit, whyNoPlace } from "../limits.js";
import { quote, type Scanner } from "../scanner.js";
import { Indexed } from "./indexed.js";

const [SPACE, HASH, PLUS, MINUS, SLASH, ZERO, BACKSLASH] = [32, 35, 43, 45, 47, 48, 92];

/** Reads the statements of an OBJ file that hold numbers. Each method starts just after its keyword. */
export class Geometry {
  readonly vertices: Indexed<Float64Array>;
  /** These two keep their first entry zero, for corners that have none. */
  readonly uvs: Indexed<Float32Array>;
  readonly normals: Indexed<Float32Array>;
  /** Red, green, blue, and 1 where a vertex has a colour at all. */
  readonly colors: Growing<Float32Array>;
  /** The first triangle and the number of corners of each face that has more than three. */
  readonly fans = new Growing(Uint32Array);
  readonly lines = new Growing(Uint32Array);
  readonly points = new Growing(Uint32Array);
  triangles = 0;
  readonly #numbers = new Float64Array(7);
  /** The vertex, texture coordinate and normal of the corner that was read last. */
  #vertex = 0;
  #uv = 0;
  #normal = 0;

  constructor(private readonly scanner: Scanner) {
    const guess = scanner.bytes.length / 16;
    this.vertices = new Indexed("vertex", scanner, new Growing(Float64Array, guess));
    this.uvs = new Indexed("texture coordinate", scanner, new Growing(Float32Array, guess));
    this.normals = new Indexed("normal", scanner, new Growing(Float32Array, guess));
    this.colors = new Growing(Float32Array, guess);
  }

  /** `x y z`, then either a weight, which only curves use, or `r g b`. */
  readVertex(): void {
    const numbers = this.#numbers;
    const count = this.#readNumbers("vertex", 3);
    const x = numbers[0];
    const y = numbers[1];
    const z = numbers[2];
    if (!isPlace(x, y, z)) throw this.scanner.fault(`vertex ${whyNoPlace(x, y, z)}`);
    const vertex = this.vertices.count++;
    if (vertex === LIMITS.vertices) throw this.scanner.fault(overLimit("vertices"));
    const positions = this.vertices.data.reserve(3 * vertex + 3);
    positions[3 * vertex] = x;
    positions[3 * vertex + 1] = y;
    positions[3 * vertex + 2] = z;
    if (count < 6) return;
    const colors = this.colors.reserve(4 * vertex + 4);
    for (let channel = 0; channel < 3; channel++) colors[4 * vertex + channel] = numbers[3 + channel];
    colors[4 * vertex + 3] = 1;
  }

  /** Exporters write `nan` here and in normals for faces of no area, where it does no harm. */
  readUv(): void {
    const numbers = this.#numbers;
    numbers[1] = 0;
    this.#readNumbers("texture coordinate", 1);
    const at = 2 * ++this.uvs.count;
    const uvs = this.uvs.data.reserve(at + 2);
    if (!isPlace(numbers[0], numbers[1], 0)) return;
    uvs[at] = numbers[0];
    uvs[at + 1] = 1 - numbers[1];
  }

  readNormal(): void {
    const numbers = this.#numbers;
    this.#readNumbers("normal", 3);
    const at = 3 * ++this.normals.count;
    const normals = this.normals.data.reserve(at + 3);
    if (!isPlace(numbers[0], numbers[1], numbers[2])) return;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = numbers[axis];
  }

  /** Writes a fan, which `triangulateFans` corrects if the face turns out to be concave. */
  readFace(): void {
    const start = 3 * this.triangles;
    let at = start;
    let size = 0;
    for (; this.#readCorner("face"); size++, at++) {
      if (size >= 3) at = this.#continueFan(start, at, size);
      this.vertices.corners.reserve(at + 1)[at] = this.#vertex;
      if (this.#uv !== 0) this.uvs.corners.reserve(at + 1)[at] = this.#uv;
      if (this.#normal !== 0) this.normals.corners.reserve(at + 1)[at] = this.#normal;
    }
    if (size < 3) throw this.scanner.fault(`face needs 3 corners, but has ${size}`);
    if (size > 3) {
      this.fans.push(this.triangles);
      this.fans.push(size);
    }
    this.triangles += size - 2;
    if (this.triangles > LIMITS.triangles) throw this.scanner.fault(overLimit("triangles"));
  }

  readLine(): void {
    let size = 0;
    for (let previous = 0; this.#readCorner("line"); size++, previous = this.#vertex) {
      if (size === 0) continue;
      if (this.lines.length === 2 * LIMITS.lines) throw this.scanner.fault(overLimit("lines"));
      this.lines.push(previous);
      this.lines.push(this.#vertex);
    }
    if (size < 2) throw this.scanner.fault(`line needs 2 vertices, but has ${size}`);
  }

  readPoints(): void {
    while (this.#readCorner("point")) {
      if (this.points.length === LIMITS.points) throw this.scanner.fault(overLimit("points"));
      this.points.push(this.#vertex);
    }
  }

  #readNumbers(noun: string, least: number): number {
    const count = this.scanner.numbers(this.#numbers, 0, 7);
    if (count < least)
      throw this.scanner.fault(`${noun} needs ${least} number${least > 1 ? "s" : ""}, but has ${count}`);
    return count;
  }

  /** Starts a triangle at `at` with the face's first corner and its latest, and returns where the third goes. */
  #continueFan(start: number, at: number, size: number): number {
    if (size === LIMITS["corners in one face"]) throw this.scanner.fault(overLimit("corners in one face"));
    repeatCorners(this.vertices.corners, start, at);
    repeatCorners(this.uvs.corners, start, at);
    repeatCorners(this.normals.corners, start, at);
    return at + 2;
  }

  /** Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. False at the end of the line. */
  #readCorner(user: string): boolean {
    const { scanner } = this;
    if (scanner.peek() === 0) return false;
    const { bytes, at: start } = scanner;
    this.#vertex = this.vertices.resolve(this.#readIndex(start), user) - 1;
    this.#uv = this.#normal = 0;
    if ((bytes[scanner.at] | 0) <= SPACE) return true;
    // Some exporters write 0, or nothing, for a part that a corner lacks.
    const uv = this.#readOptionalIndex(start);
    const normal = this.#readOptionalIndex(start);
    if (uv !== 0) this.#uv = this.uvs.resolve(uv, user);
    if (normal !== 0) this.#normal = this.normals.resolve(normal, user);
    const next = bytes[scanner.at] | 0;
    if (next > SPACE && next !== HASH && next !== BACKSLASH) throw this.#notAnIndex(start);
    return true;
  }

  #readOptionalIndex(start: number): number {
    const { scanner } = this;
    if (scanner.bytes[scanner.at] !== SLASH) return 0;
    const next = scanner.bytes[++scanner.at] | 0;
    return next <= SPACE || next === SLASH ? 0 : this.#readIndex(start);
  }

  #readIndex(start: number): number {
    const { scanner } = this;
    const { bytes } = scanner;
    let { at } = scanner;
    const sign = bytes[at];
    if (sign === MINUS || sign === PLUS) at++;
    const first = at;
    let index = 0;
    for (let digit = (bytes[at] | 0) - ZERO; digit >>> 0 < 10; digit = (bytes[++at] | 0) - ZERO)
      index = 10 * index + digit;
    if (at === first) throw this.#notAnIndex(start);
    scanner.at = at;
    return sign === MINUS ? 0 - index : index;
  }

  #notAnIndex(start: number): Error {
    this.scanner.at = start;
    return this.scanner.fault(`${quote(this.scanner.word())} is not an index`);
  }
}

function repeatCorners(corners: Growing<Uint32Array>, start: number, at: number): void {
  if (corners.values.length === 0) return;
  const values = corners.reserve(at + 2);
  values[at] = values[start];
  values[at + 1] = values[at - 1];
}
