import type { MeshData } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { Growing } from "../growing.js";
import { isPlace, LIMITS, overLimit, whyNoPlace } from "../limits.js";
import type { InputFile } from "../reader.js";
import { quote, Scanner } from "../scanner.js";
import { scanInSteps } from "../steps.js";
import { VertexSet } from "./vertex-set.js";

/** Typical, for guessing how much to allocate. */
const BYTES_A_FACET = 200;

export async function readTextStl(file: InputFile, observer: LoadObserver): Promise<MeshData & { solids: number }> {
  const scanner = new Scanner(file);
  const facets = new Facets(scanner);
  await scanInSteps(scanner, observer, (end) => facets.readUntil(end));
  if (facets.inSolid || facets.inFacet) {
    throw scanner.fault(`cut short: the file ends with no "${facets.inFacet ? "endfacet" : "endsolid"}"`);
  }
  const { positions } = facets.vertices;
  const indices = facets.indices.finish();
  if (facets.fans.length === 0) return { positions, indices, solids: facets.solids };
  const { triangulateFans } = await import("../../mesh/polygon.js");
  const diagonals = triangulateFans(positions, indices, facets.fans.finish(), []);
  return { positions, indices, diagonals, solids: facets.solids };
}

/** Follows words rather than lines, because some programs put a whole facet on one. */
class Facets {
  readonly vertices: VertexSet;
  readonly indices: Growing<Uint32Array>;
  /** For the few files that have facets of more than three vertices. */
  readonly fans = new Growing(Uint32Array);
  /** Those that have a facet. */
  solids = 0;
  inSolid = false;
  inFacet = false;
  #solidIsEmpty = true;
  #facetStart = 0;
  #facetSize = 0;

  constructor(private readonly scanner: Scanner) {
    const facets = scanner.bytes.length / BYTES_A_FACET;
    this.vertices = new VertexSet(facets / 2);
    this.indices = new Growing(Uint32Array, 4 * facets);
  }

  readUntil(end: number): void {
    const { scanner } = this;
    while (scanner.at < end) {
      if (scanner.peek() === 0) scanner.nextLine();
      else if (scanner.accept("vertex")) this.#readVertex();
      else if (scanner.accept("facet")) this.#beginFacet();
      else if (scanner.accept("endfacet")) this.#endFacet();
      else if (!(scanner.accept("outer") || scanner.accept("loop") || scanner.accept("endloop"))) this.#readOther();
    }
  }

  #beginFacet(): void {
    const { scanner } = this;
    if (this.inFacet) throw scanner.fault('a facet starts before the "endfacet" of the one before');
    // The stored normal says nothing that the vertices do not, and is often zero or not a number.
    if (scanner.accept("normal")) scanner.numbers(this.vertices.next, 0, 3);
    this.inFacet = true;
    this.#facetStart = this.indices.length;
    this.#facetSize = 0;
  }

  #readVertex(): void {
    const { scanner, indices } = this;
    const { next } = this.vertices;
    if (!this.inFacet) throw scanner.fault("vertex is outside any facet");
    const count = scanner.numbers(next, 0, 3);
    if (count < 3) throw scanner.fault(`vertex needs 3 numbers, but has ${count}`);
    if (!isPlace(next[0], next[1], next[2])) throw scanner.fault(`vertex ${whyNoPlace(...next)}`);
    if (this.#facetSize++ >= 3) {
      if (this.#facetSize > LIMITS["corners in one face"]) throw scanner.fault(overLimit("corners in one face"));
      const latest = indices.values[indices.length - 1];
      indices.push(indices.values[this.#facetStart]);
      indices.push(latest);
    }
    indices.push(this.vertices.add());
  }

  #endFacet(): void {
    const { scanner, fans } = this;
    const size = this.inFacet ? this.#facetSize : 0;
    if (size < 3) throw scanner.fault(`facet needs 3 vertices, but has ${size}`);
    if (this.indices.length > 3 * LIMITS.triangles) throw scanner.fault(overLimit("triangles"));
    if (size > 3) {
      fans.push(this.#facetStart / 3);
      fans.push(size);
    }
    if (this.#solidIsEmpty) this.solids++;
    this.#solidIsEmpty = this.inFacet = false;
  }

  #readOther(): void {
    const { scanner } = this;
    const word = scanner.word();
    if (/^end$/i.test(word) && scanner.accept("facet")) this.#endFacet();
    else if (/^(end|solid|color)/i.test(word)) {
      const line = `${word}${scanner.rest()}`;
      if (/^solid/i.test(line)) this.inSolid = this.#solidIsEmpty = true;
      if (/^endsolid/i.test(line)) this.inSolid = false;
    } else if (/^[^#]/.test(word)) throw scanner.fault(`${quote(word)} is not a word of STL`);
    else scanner.nextLine();
  }
}
