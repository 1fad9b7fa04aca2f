import { omitVertex } from "../finite.js";
import { Growing } from "../growing.js";
import { isPlace, LIMITS, overLimit } from "../limits.js";
import type { Scanner } from "../scanner.js";
import { CornerReader } from "./corners.js";
import { Indexed, type User } from "./indexed.js";
import type { LineRun } from "./runs.js";

/** Reads the statements of an OBJ file that hold numbers. Each method starts just after its keyword. */
export class ObjGeometry {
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
  readonly #corners = new CornerReader();

  constructor(readonly scanner: Scanner) {
    const guess = scanner.bytes.length / 16;
    this.vertices = new Indexed(0, scanner, new Growing(Float64Array, guess));
    this.uvs = new Indexed(1, scanner, new Growing(Float32Array, guess));
    this.normals = new Indexed(2, scanner, new Growing(Float32Array, guess));
    this.colors = new Growing(Float32Array, guess);
  }

  /** Whether the file has faces, lines or points, even if all were left out. If not, it is a point cloud. */
  get hasElements(): boolean {
    const { omissions } = this.scanner;
    const anyLost = omissions.has("faces") || omissions.has("lines") || omissions.has("points");
    return anyLost || this.triangles + this.lines.length + this.points.length > 0;
  }

  /** False if its lines must be read one by one: they pass a limit, or use vertices that have yet to come. */
  takeRun({ values, needs }: LineRun): boolean {
    const { vertices, triangles } = this;
    const lines = values.length / 3;
    if (values instanceof Float64Array) {
      if (vertices.count + lines > LIMITS.vertices) return false;
      vertices.data.reserve(3 * (vertices.count + lines)).set(values, 3 * vertices.count);
      vertices.count += lines;
    } else {
      if (needs > vertices.count || triangles + lines > LIMITS.triangles) return false;
      vertices.corners.reserve(3 * (triangles + lines)).set(values, 3 * triangles);
      this.triangles += lines;
    }
    return true;
  }

  /** `x y z`, then either a weight, which only curves use, or `r g b`. */
  readVertex(): void {
    const numbers = this.#numbers;
    const count = this.scanner.numbers(numbers, 0, 7, 3);
    if (count < 3) throw this.scanner.fault(`vertex needs 3 numbers, but has ${count}`);
    if (!isPlace(numbers[0], numbers[1], numbers[2])) this.#omitVertex();
    const vertex = this.vertices.count++;
    if (vertex === LIMITS.vertices) throw this.scanner.fault(overLimit("vertices"));
    const positions = this.vertices.data.reserve(3 * vertex + 3);
    positions[3 * vertex] = numbers[0];
    positions[3 * vertex + 1] = numbers[1];
    positions[3 * vertex + 2] = numbers[2];
    if (count < 6 || !isPlace(numbers[3], numbers[4], numbers[5])) return;
    const colors = this.colors.reserve(4 * vertex + 4);
    for (let channel = 0; channel < 3; channel++) colors[4 * vertex + channel] = numbers[3 + channel];
    colors[4 * vertex + 3] = 1;
  }

  /** Exporters write `nan` here and in normals for faces of no area, where it does no harm. */
  readUv(): void {
    const numbers = this.#numbers;
    numbers[1] = 0;
    this.#readOptional("texture coordinate needs a number", 1);
    const at = 2 * ++this.uvs.count;
    const uvs = this.uvs.data.reserve(at + 2);
    if (!isPlace(numbers[0], numbers[1], 0)) return;
    uvs[at] = numbers[0];
    uvs[at + 1] = 1 - numbers[1];
  }

  readNormal(): void {
    const numbers = this.#numbers;
    this.#readOptional("normal needs 3 numbers", 3);
    const at = 3 * ++this.normals.count;
    const normals = this.normals.data.reserve(at + 3);
    if (!isPlace(numbers[0], numbers[1], numbers[2])) return;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = numbers[axis];
  }

  /** Writes a fan, which `triangulateFans` corrects if the face turns out to be concave. */
  readFace(): void {
    const corners = this.#corners;
    corners.read(this.scanner);
    const { count, indices } = corners;
    const { triangles } = this;
    if (count < 3) {
      this.scanner.omitIncomplete("faces", `face needs 3 corners, but has ${count}`);
      return;
    }
    if (triangles + count - 2 > LIMITS.triangles) throw this.scanner.fault(overLimit("triangles"));
    this.vertices.writeFan(indices, count, triangles);
    if (corners.hasSlashes) {
      if (this.scanner.done && !corners.endsAsItStarts()) throw this.scanner.fault("cut short within the last corner");
      if (indices[1] !== 0) this.uvs.writeFan(indices, count, triangles);
      if (indices[2] !== 0) this.normals.writeFan(indices, count, triangles);
    }
    if (count > 3) {
      this.fans.push(triangles);
      this.fans.push(count);
    }
    this.triangles = triangles + count - 2;
  }

  readLine(): void {
    const vertices = this.#readVertexList("line", 2);
    if (this.lines.length / 2 + vertices.length - 1 > LIMITS.lines) throw this.scanner.fault(overLimit("lines"));
    for (let end = 1; end < vertices.length; end++) {
      this.lines.push(vertices[end - 1]);
      this.lines.push(vertices[end]);
    }
  }

  readPoints(): void {
    const vertices = this.#readVertexList("point", 1);
    if (this.points.length + vertices.length > LIMITS.points) throw this.scanner.fault(overLimit("points"));
    for (const vertex of vertices) this.points.push(vertex);
  }

  /** Empty if the statement has too few. */
  #readVertexList(user: User, least: number): number[] {
    this.#corners.read(this.scanner);
    const { count, indices } = this.#corners;
    if (count >= least)
      return Array.from({ length: count }, (_, corner) => this.vertices.resolve(indices[3 * corner], user));
    this.scanner.omitIncomplete(`${user}s`, `${user} needs ${least > 1 ? "2 vertices" : "a vertex"}, but has ${count}`);
    return [];
  }

  /** A texture coordinate or a normal. A damaged one reads as NaN, and keeps its number so that later indices hold. */
  #readOptional(need: string, least: number): void {
    const count = this.scanner.numbers(this.#numbers, 0, 3, 0);
    if (count >= least) return;
    this.scanner.omitIncomplete("values", `${need}, but has ${count}`);
    this.#numbers[0] = Number.NaN;
  }

  #omitVertex(): void {
    const { scanner } = this;
    omitVertex(this.#numbers.subarray(0, 3), scanner.omissions, (cause) => scanner.fault(`vertex ${cause}`));
  }
}
