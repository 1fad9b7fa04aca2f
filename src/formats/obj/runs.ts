import { Workspace } from "../../kernel/workspace.js";
import { FARTHEST, LIMITS } from "../limits.js";
import type { Geometry } from "./geometry.js";

/** Lines in one call of the loader. */
const MOST_LINES = 2 ** 12;
/** A run shorter than this costs more than it saves, so after a few of them a step tries no more. */
const SHORT_RUNS = { lines: 16, most: 4 };

/**
 * Has the loader read the runs of lines that are just `v 1.5 2 3` or `f 1 2 3`, of which scans have millions, within one
 * step of a file. Each method starts at the start of a line, and returns false if that line is not for it.
 */
export class Runs {
  readonly #start: number;
  readonly #text: Uint8Array;
  readonly #shortRuns = { vertices: 0, faces: 0 };

  constructor(
    private readonly geometry: Geometry,
    end: number,
  ) {
    this.#start = geometry.scanner.at;
    this.#text = geometry.scanner.bytes.subarray(this.#start, end);
  }

  readVertices(): boolean {
    if (this.#shortRuns.vertices > SHORT_RUNS.most) return false;
    const { vertices } = this.geometry;
    const { space, from, to } = this.#layOut();
    const count = space.loader.readVertexLines(
      from,
      FARTHEST,
      to,
      Math.min(MOST_LINES, LIMITS.vertices - vertices.count),
    );
    vertices.data.reserve(3 * (vertices.count + count)).set(space.doubles(to, 3 * count), 3 * vertices.count);
    vertices.count += count;
    return this.#pass("vertices", count, space.loader.runEnd() - from);
  }

  readFaces(): boolean {
    if (this.#shortRuns.faces > SHORT_RUNS.most) return false;
    const { vertices, triangles } = this.geometry;
    const { space, from, to } = this.#layOut();
    const count = space.loader.readFaceLines(
      from,
      vertices.count,
      to,
      Math.min(MOST_LINES, LIMITS.triangles - triangles),
    );
    vertices.corners.reserve(3 * (triangles + count)).set(space.ints(to, 3 * count), 3 * triangles);
    this.geometry.triangles += count;
    return this.#pass("faces", count, space.loader.runEnd() - from);
  }

  #layOut(): { space: Workspace; from: number; to: number } {
    const { space, at } = Workspace.layOut(this, { text: this.#text, numbers: 3 * 8 * MOST_LINES });
    return { space, from: at.text + this.geometry.scanner.at - this.#start, to: at.numbers };
  }

  #pass(kind: "vertices" | "faces", lines: number, byteCount: number): boolean {
    if (lines < SHORT_RUNS.lines) this.#shortRuns[kind]++;
    this.geometry.scanner.at += byteCount;
    return lines > 0;
  }
}
