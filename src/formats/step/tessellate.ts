// From a STEP or IGES file's exact surfaces to triangles, by OpenCascade.
import start, { type Occt, type OcctMesh } from "occt-import-js";
import type { Color } from "../../image/color.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { MeshData } from "../../mesh/mesh-data.js";
import { bufferOf } from "../byte.js";
import { zeroNonFinite } from "../finite.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { checkTree } from "../tree.js";
import { arrange, hasBodies, type OcctBranch } from "./assembly.js";
import { findBulges, type StepFacets } from "./bulges.js";
import { type Product, productOf, readStructure } from "./products.js";
import { sew } from "./sew.js";
import { triangulatedIn, triangulatedParts } from "./triangulated.js";

export interface TessellatedBody {
  readonly data: MeshData;
  /** Null stands for faces that have no colour. The data's `materialIndices` are places in this list. */
  readonly palette: (Color | null)[];
}

export interface Tessellated {
  readonly name: string;
  readonly body?: TessellatedBody;
  readonly children: Tessellated[];
}

export interface Tessellation {
  /** Undefined if the file has no surfaces. */
  readonly root?: Tessellated;
  readonly otherFiles: string[];
}

/**
 * Vertices lie exactly on the surfaces. Between them, triangles stray by at most a thousandth of the model's size, and
 * the angle gives even the smallest hole about 40 sides.
 */
const SETTINGS = { linearUnit: "millimeter", linearDeflection: 0.001, angularDeflection: 0.3 } as const;

let printed: string[] = [];
let library: Promise<Occt> | undefined;

export async function tessellate(
  format: "step" | "iges",
  file: Pick<InputFile, "name" | "bytes">,
  warn: (message: string) => void,
): Promise<Tessellation> {
  const {
    entities = new Map(),
    roots = [],
    otherFiles = [],
  } = format === "step" ? readStructure(bufferOf(file.bytes).toString("latin1")) : {};
  checkTree<Product>(file, {
    roots,
    childrenOf: ({ components }) => components,
    contentOf: (product) => ({
      nodes: product.solids.length + product.shells.length + product.triangulated.length,
      // An estimate, at three numbers for each.
      triangles: triangulatedIn(product)
        .flatMap(({ faces }) => faces)
        .reduce((sum, id) => sum + Math.floor((entities.get(id)?.numbers.length ?? 0) / 3), 0),
    }),
    nameOf: ({ name }) => name || "an assembly",
  });
  const given = roots
    .flatMap((product) => triangulatedParts(file, entities, product))
    .map((part) => withBodies(part, false));
  if (given.length > 0 && !roots.some(hasBodies)) return { root: { name: "", children: given }, otherFiles };

  const result = await runLibrary(format, file.bytes);
  const complaint = complaintIn(file, printed);
  if (!result)
    throw complaint ?? new FormatError(file, "OpenCascade gave up: the file is damaged, or too large for it");
  if (!result.success) throw complaint ?? new FormatError(file, "the file is damaged, or holds no shapes");
  const { root, meshes } = result;
  const triangles = meshes.reduce((sum, { index }) => sum + index.array.length / 3, 0);
  checkLimit(file, "triangles", triangles);
  if (triangles === 0 && complaint) throw complaint;
  if (triangles === 0) return { otherFiles };

  const lost = meshes.flatMap(({ brep_faces }) => brep_faces.filter(({ first, last }) => last < first)).length;
  if (complaint) warn(`${complaint.message}; some of the model may be missing`);
  else if (lost > 0) warn(`${file.name}: faces that could not be tessellated are left out (${lost} in all)`);
  const exact = withBodies(arrange(root, meshes, productOf("", roots)), true);
  return { root: given.length > 0 ? { name: "", children: [exact, ...given] } : exact, otherFiles };
}

/** `isExact` says that the meshes were made from exact surfaces. */
function withBodies({ name, meshes, children }: OcctBranch, isExact: boolean): Tessellated {
  const body = meshes.length > 0 ? joinMeshes(meshes, isExact) : undefined;
  return { name, body, children: children.map((child) => withBodies(child, isExact)) };
}

/** Undefined if the library crashes, as it does on many kinds of damage. It is then of no further use. */
async function runLibrary(format: "step" | "iges", bytes: Uint8Array) {
  const print = (line: string): void => void (line.includes("ERR") && printed.push(line));
  library ??= start({ print, printErr: print });
  const occt = await library;
  printed = [];
  try {
    return occt.ReadFile(format, bytes, SETTINGS);
  } catch {
    library = undefined;
    return undefined;
  }
}

/** OpenCascade prints `**** ERR StepFile : Incorrect Syntax : Fails Count : 1 ****`. */
function complaintIn(file: Pick<InputFile, "name">, [first]: readonly string[]): FormatError | undefined {
  if (!first) return undefined;
  if (/Unresolved Reference/i.test(first)) return new FormatError(file, "it refers to entities that it does not have");
  return new FormatError(file, "the syntax is wrong");
}

function joinMeshes(meshes: readonly OcctMesh[], isExact: boolean): TessellatedBody {
  const coordinates = meshes.reduce((sum, { attributes }) => sum + attributes.position.array.length, 0);
  const corners = meshes.reduce((sum, { index }) => sum + index.array.length, 0);
  const [positions, normals] = [new Float64Array(coordinates), new Float32Array(coordinates)];
  const [indices, faces] = [new Uint32Array(corners), new Uint32Array(corners / 3)];
  const palette: (Color | null)[] = [];
  const places = new Map<string, number>();
  const faceColors: number[] = [];
  let [vertex, triangle] = [0, 0];
  for (const { attributes, index, brep_faces, color: bodyColor = null } of meshes) {
    positions.set(attributes.position.array, 3 * vertex);
    normals.set(attributes.normal?.array ?? [], 3 * vertex);
    for (const [corner, own] of index.array.entries()) indices[3 * triangle + corner] = vertex + own;
    for (const face of brep_faces.filter(({ first, last }) => last >= first)) {
      const color = face.color ?? bodyColor;
      const place = getOrMake(places, String(color), () => palette.push(color) - 1);
      faces.fill(faceColors.push(place) - 1, triangle + face.first, triangle + face.last + 1);
    }
    vertex += attributes.position.array.length / 3;
    triangle += index.array.length / 3;
  }
  const facets = { positions, normals, indices, faces };
  const { faces: owners, ...body } = isExact ? withBulges(facets) : facets;
  const materialIndices = palette.length > 1 ? owners.map((face) => faceColors[face]) : undefined;
  return { data: { ...body, normals: { values: zeroNonFinite(body.normals) }, materialIndices }, palette };
}

function withBulges(facets: StepFacets): StepFacets & Pick<MeshData, "bulges" | "diagonals" | "hasCurvedFaces"> {
  const found = findBulges(facets);
  const sewn = found.loose.length > 0 ? sew(facets, found) : undefined;
  const { bulges, diagonals } = sewn ? findBulges(sewn) : found;
  const whole = sewn ?? facets;
  return bulges.some((value) => value !== 0) ? { ...whole, bulges, diagonals, hasCurvedFaces: true } : whole;
}
