import { getOrMake } from "../../memo/get-or-make.js";
import { Mesh } from "../../mesh/mesh.js";
import { CORNERS } from "../../mesh/mesh-data.js";
import { flipV, omitLostVertices, zeroNonFinite } from "../finite.js";
import { Growing } from "../growing.js";
import type { XmlNode } from "../xml/document.js";
import type { Library } from "./library.js";
import { PRIMITIVE_ELEMENTS, readCorners, type TupleCorners } from "./primitives.js";
import { readSource, sourceOfInput, wholeNumberIn } from "./sources.js";

/** A geometry's triangles, or its lines. */
export interface ColladaShape {
  readonly mesh: Mesh;
  /** By the mesh's material indices. Each instance binds them to materials of its own. */
  readonly symbols: readonly string[];
}

interface Input {
  readonly node: XmlNode;
  readonly offset: number;
}

export function readColladaGeometry(geometry: XmlNode, library: Library): ColladaShape[] {
  const mesh = geometry.find("mesh") ?? geometry.find("convex_mesh");
  if (!mesh) library.omissions.add("primitives", () => geometry.fault("a geometry is a spline or a solid, not a mesh"));
  if (!mesh) return [];
  const shared = mesh.find("vertices")?.all("input") ?? [];
  let positions: Float64Array | undefined;
  return (["triangles", "lines"] as const).flatMap((primitive) => {
    const elements = mesh.children.filter(({ name }) => PRIMITIVE_ELEMENTS[primitive].includes(name));
    const filled = elements.filter((element) => element.find("p") ?? element.find("ph"));
    if (filled.length === 0) return [];
    positions ??= readPositions(mesh, shared, library);
    const shape = readShape(primitive, filled, shared, positions, library);
    return shape.mesh.count > 0 ? shape : [];
  });
}

function readPositions(mesh: XmlNode, shared: readonly XmlNode[], library: Library): Float64Array {
  const input = shared.find((node) => node.attribute("semantic") === "POSITION");
  if (!input) throw mesh.fault("a mesh has no positions");
  const source = sourceOfInput(input, library);
  const positions = readSource(source, [0, 0, 0], library);
  omitLostVertices(positions, library.omissions, (vertex, cause) => source.fault(`vertex ${vertex} ${cause}`));
  return positions;
}

function readShape(
  primitive: keyof typeof PRIMITIVE_ELEMENTS,
  elements: readonly XmlNode[],
  shared: readonly XmlNode[],
  positions: Float64Array,
  library: Library,
): ColladaShape {
  const channels = [
    new Channel("NORMAL", [0, 0, 0], library),
    new Channel("TEXCOORD", [0, 0], library),
    new Channel("COLOR", [1, 1, 1, 1], library),
  ];
  const [indices, materialIndices, diagonals] = [0, 1, 2].map(() => new Growing(Uint32Array));
  const symbols = new Map<string, number>();
  for (const element of elements) {
    const own = element.all("input").map((node) => ({ node, offset: wholeNumberIn(node, "offset", 0) }));
    const { offset } = own.find(({ node }) => node.attribute("semantic") === "VERTEX") ?? {};
    if (offset === undefined) throw element.fault(`<${element.name}> has no VERTEX input`);
    const stride = 1 + own.reduce((most, input) => Math.max(most, input.offset), 0);
    const corners = readCorners(element, { stride, offset }, positions, library.omissions);
    const inputs = [...own, ...shared.map((node) => ({ node, offset }))];
    for (const channel of channels) channel.add(inputs, corners, indices.length);
    indices.append(corners.vertices);
    diagonals.append(corners.diagonals);
    const symbol = getOrMake(symbols, element.attribute("material") ?? "", () => symbols.size);
    const count = corners.vertices.length / CORNERS[primitive];
    materialIndices.append(new Uint32Array(count).fill(symbol));
  }
  const [normals, uvs, colors] = channels.map((channel) => channel.finish(indices.length));
  if (uvs) flipV(uvs.values);
  const bytes = colors && new Uint8Array(Uint8ClampedArray.from(colors.values, (level) => 255 * level).buffer);
  const mesh = new Mesh({
    primitive,
    positions,
    indices: indices.finish(),
    materialIndices: symbols.size > 1 ? materialIndices.finish() : undefined,
    colors: bytes && { values: bytes, indices: colors.indices },
    normals,
    uvs,
    diagonals: diagonals.finish().some(Boolean) ? new Uint8Array(diagonals.finish()) : undefined,
  });
  return { mesh, symbols: [...symbols.keys()] };
}

/** One attribute, joined from the sources of all a mesh's primitives. Its first row is for corners that have none. */
class Channel {
  readonly #values = new Growing(Float32Array);
  readonly #indices = new Growing(Uint32Array);
  readonly #sources = new Map<XmlNode, { first: number; count: number }>();

  constructor(
    private readonly semantic: string,
    private readonly blank: readonly number[],
    private readonly library: Library,
  ) {
    this.#values.append(blank);
  }

  add(inputs: readonly Input[], { tuples, starts }: TupleCorners, firstCorner: number): void {
    const input = inputs.find(({ node }) => node.attribute("semantic") === this.semantic);
    if (!input) return;
    const { first, count } = this.#rowsOf(input.node);
    const indices = this.#indices.reserve(firstCorner + starts.length);
    for (let corner = 0; corner < starts.length; corner++) {
      const row = tuples[starts[corner] + input.offset];
      if (row >= 0 && row < count) indices[firstCorner + corner] = first + row;
      // Exporters write -1 for a corner that has no value.
      else if (row !== -1) {
        const cause = `a corner uses ${this.semantic} ${row}, but there are ${count}, numbered from 0`;
        this.library.omissions.add("indices", () => input.node.fault(cause));
      }
    }
  }

  finish(corners: number): { values: Float32Array; indices: Uint32Array } | undefined {
    if (this.#values.length === this.blank.length) return undefined;
    return { values: zeroNonFinite(this.#values.finish()), indices: this.#indices.finish(corners) };
  }

  #rowsOf(input: XmlNode): { first: number; count: number } {
    const source = this.library.find("source", input.attribute("source"));
    if (!source) return { first: 0, count: 0 };
    return getOrMake(this.#sources, source, () => {
      const first = this.#values.length / this.blank.length;
      this.#values.append(readSource(source, this.blank, this.library));
      return { first, count: this.#values.length / this.blank.length - first };
    });
  }
}
