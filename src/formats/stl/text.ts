import type { MeshData } from "../../mesh/mesh.js";
import type { LoadObserver } from "../../scene/source.js";
import { Byte, lowerCase } from "../byte.js";
import { omitVertex } from "../finite.js";
import { Growing } from "../growing.js";
import { isPlace, LIMITS, overLimit } from "../limits.js";
import { quote, type Scanner, textOf } from "../scanner.js";
import { VertexSet } from "./vertex-set.js";

/** Typical, for guessing how much to allocate. */
const BYTES_A_FACET = 200;
const LONGEST_NAME = 1024;

/** `solids` are the names of those that have a facet. */
export async function readTextStl(scanner: Scanner, observer: LoadObserver): Promise<MeshData & { solids: string[] }> {
  const facets = new Facets(scanner);
  await scanner.readInSteps(observer, (end) => facets.readUntil(end));
  if (facets.inSolid || facets.inFacet) {
    throw scanner.fault(`cut short: the file ends with no "${facets.inFacet ? "endfacet" : "endsolid"}"`);
  }
  const { positions } = facets.vertices;
  const indices = facets.indices.finish();
  const solids = facets.solids.map(({ name }) => name);
  const data = { positions, indices, solids, parts: partsOf(facets.solids, indices.length / 3) };
  if (facets.fans.length === 0) return data;
  const { finishFans } = await import("../polygons.js");
  return { ...data, diagonals: finishFans(positions, indices, facets.fans.finish(), scanner.omissions) };
}

interface Solid {
  readonly name: string;
  readonly firstTriangle: number;
}

function partsOf(solids: readonly Solid[], triangles: number): MeshData["parts"] {
  if (solids.length < 2) return undefined;
  const indices = new Uint32Array(triangles);
  for (const [index, { firstTriangle }] of solids.entries())
    indices.fill(index, firstTriangle, solids[index + 1]?.firstTriangle);
  return { names: solids.map(({ name }) => name), indices };
}

/** Follows words rather than lines, because some programs put a whole facet on one, or the whole file. */
class Facets {
  readonly vertices: VertexSet;
  readonly indices: Growing<Uint32Array>;
  /** For the few files that have facets of more than three vertices. */
  readonly fans = new Growing(Uint32Array);
  /** Those that have a facet. */
  readonly solids: Solid[] = [];
  inSolid = false;
  inFacet = false;
  #solidName = "";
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
    // The stored normal says nothing that the vertices do not, and is often zero, missing or not a number.
    for (let first = scanner.peek(); first !== 0 && !startsKeyword(first); first = scanner.peek()) scanner.skipWord();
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
    if (this.#facetSize++ >= 3) {
      if (this.#facetSize > LIMITS["corners in one face"]) throw scanner.fault(overLimit("corners in one face"));
      const latest = indices.values[indices.length - 1];
      indices.push(indices.values[this.#facetStart]);
      indices.push(latest);
    }
    indices.push(isPlace(next[0], next[1], next[2]) ? this.vertices.add() : this.#omitVertex());
  }

  #omitVertex(): number {
    const { scanner, vertices } = this;
    omitVertex(vertices.next, scanner.omissions, (cause) => scanner.fault(`vertex ${cause}`));
    return vertices.addLost();
  }

  #endFacet(): void {
    const { scanner, fans } = this;
    const size = this.inFacet ? this.#facetSize : 0;
    this.inFacet = false;
    if (size < 3) {
      scanner.omit("faces", `facet needs 3 vertices, but has ${size}`);
      this.indices.length -= size;
      return;
    }
    if (this.indices.length > 3 * LIMITS.triangles) throw scanner.fault(overLimit("triangles"));
    if (size > 3) {
      fans.push(this.#facetStart / 3);
      fans.push(size);
    }
    if (this.#solidIsEmpty && this.solids.length < LIMITS.nodes)
      this.solids.push({ name: this.#solidName, firstTriangle: this.#facetStart / 3 });
    this.#solidIsEmpty = false;
  }

  #readOther(): void {
    const { scanner } = this;
    const start = scanner.at;
    const word = scanner.word();
    if (/^end$/i.test(word) && scanner.accept("facet")) this.#endFacet();
    else if (/^end$/i.test(word) && scanner.accept("loop")) return;
    else if (/^(end|solid|color)/i.test(word)) {
      scanner.at = start;
      this.#readTitle();
    } else if (/^[^#]/.test(word)) throw scanner.fault(`${quote(word)} is not a word of STL`);
    else scanner.nextLine();
  }

  /** The free text that opens or closes a solid. It runs to the end of its line, or to a facet on that line. */
  #readTitle(): void {
    const { scanner } = this;
    const ahead = scanner.ahead(LONGEST_NAME);
    const end = /[\r\n]|facet\s+normal\s/i.exec(ahead);
    if (end) scanner.at += end.index;
    else scanner.nextLine();
    const title = textOf(ahead.slice(0, end?.index)).replace(/\0+/g, " ").trim();
    const facetFollows = end !== null && end[0].length > 1;
    const closing = /(?:^end\s*solid|\sendsolid)\s*(.*)/is.exec(title)?.[1];
    // The next solid may start on the line that closes this one, after this one's name.
    const opening =
      closing === undefined
        ? /^solid(.*)/is.exec(title)
        : /\bsolid\b(.*)/is.exec(closing.slice(closing.startsWith(this.#solidName) ? this.#solidName.length : 0));
    if (opening) {
      this.#solidName = opening[1].trim();
      this.#solidIsEmpty = true;
    }
    if (closing !== undefined) this.inSolid = facetFollows;
    else if (opening) this.inSolid = true;
  }
}

/** Whether a word that starts so can be "outer", "loop", "vertex" or "endfacet". No number does, nor "nan" or "inf". */
function startsKeyword(byte: number): boolean {
  const letter = lowerCase(byte);
  return letter === Byte.o || letter === Byte.l || letter === Byte.v || letter === Byte.e;
}
