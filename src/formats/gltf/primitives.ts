import type { Compactor } from "../../mesh/compact.js";
import type { Material, Texture } from "../../mesh/material.js";
import { CORNERS, Mesh, sequence } from "../../mesh/mesh.js";
import type { SplatSet } from "../../mesh/splat-set.js";
import { toColorBytes } from "../../mesh/vertex-colors.js";
import type { Deformable } from "../../scene/animation/deformer.js";
import type { Influences } from "../../scene/animation/skin.js";
import type { SceneObject } from "../../scene/object.js";
import { finishSteps } from "../../threads/steps.js";
import { zeroNonFinite } from "../finite.js";
import { valueAt } from "../json.js";
import { shareByVertex } from "../share-by-vertex.js";
import type { generateTangents } from "../tangents.js";
import type { Accessors } from "./accessors.js";
import type { GltfDocument } from "./document.js";
import type { MappedMaterial } from "./materials.js";
import { DRAW_MODES } from "./modes.js";
import { type GltfPrimitive, isGiven } from "./schema.js";
import { variantMaterials, withUvSets } from "./variants.js";

export interface ReadPrimitive extends Deformable {
  readonly material?: Material;
  readonly variants?: SceneObject["variants"];
  /** They are drawn in place of the mesh, which is their centres. */
  readonly splats?: SplatSet;
}

export interface PrimitiveSources {
  readonly accessors: Accessors;
  readonly document: GltfDocument;
  readonly compactor: Compactor;
  readonly materials: ReadonlyMap<unknown, MappedMaterial>;
  /** A primitive of splats whose attributes are damaged is not among these, and is drawn as points. */
  readonly splats: ReadonlyMap<GltfPrimitive, SplatSet>;
  /** Absent if the scene will not be drawn, or needs no tangents. */
  readonly generateTangents?: typeof generateTangents;
}

/** Reads an accessor that has an element for each vertex. Undefined if there is none, or if it is damaged. */
type ReadAttribute = (index: unknown, size: number) => Float32Array | undefined;

/** Given if a material needs tangents, with the set of texture coordinates that they follow. */
export const tangentUseOf = (material?: Material): Pick<Texture, "uvSet"> | undefined =>
  material?.normalTexture ??
  material?.clearcoatNormalTexture ??
  (material?.anisotropy ? (material.anisotropyTexture ?? {}) : undefined);

/** Throws unless the positions and indices are there to be read. */
export function checkGeometry(accessors: Accessors, { attributes: { POSITION }, indices }: GltfPrimitive): void {
  // As geometry, an accessor of zeros means that the data is packed in a way that we do not know.
  for (const index of [POSITION, indices ?? POSITION]) {
    if (!accessors.hasData(index)) throw accessors.fault(index, "has no data");
  }
  accessors.stored(POSITION, 3);
  if (indices !== undefined) accessors.stored(indices, 1);
}

export function readPrimitive(sources: PrimitiveSources, definition: GltfPrimitive): ReadPrimitive {
  const splats = sources.splats.get(definition);
  if (splats) return { splats, mesh: splats.proxy, shape: splats.proxy, influences: [], targets: [] };
  const { accessors, document } = sources;
  const { attributes } = definition;
  const { primitive } = DRAW_MODES[definition.mode];
  const { material, variants, uvSets, tangentUse } = materialsOf(sources, definition);
  const count = accessors.count(attributes.POSITION);
  const indices = readIndices(accessors, definition, count);
  // Some files keep all their vertices in one array, which thousands of primitives must not each copy.
  const rows = indices.length < count / 2 ? sources.compactor.renumber(indices, count) : undefined;
  const positions = accessors.floats(attributes.POSITION, 3, count, rows);
  // Exporters leave NaN in the normals and texture coordinates of degenerate triangles.
  const read: ReadAttribute = (index, size) =>
    isGiven(index)
      ? document.omissions.attempt("vertex attributes", () => zeroNonFinite(accessors.floats(index, size, count, rows)))
      : undefined;

  const normals = read(attributes.NORMAL, 3);
  const uvs = read(attributes[`TEXCOORD_${uvSets[0] ?? 0}`], 2);
  const secondUvs = uvSets[1] === undefined ? undefined : read(attributes[`TEXCOORD_${uvSets[1]}`], 2);
  // The format has tangents ignored where there are no normals.
  const mappedBy =
    normals && primitive === "triangles" ? tangentUse && (tangentUse.uvSet === 1 ? secondUvs : uvs) : undefined;
  const stated = normals && tangentUse && attributeOf(read(attributes.TANGENT, 4));
  const atCorners = normals && mappedBy && !stated && sources.generateTangents?.(indices, positions, normals, mappedBy);
  const corners = { vertices: indices, vertexCount: positions.length / 3 };
  const generated = atCorners ? finishSteps(shareByVertex(atCorners, 4, (corner) => corner, corners)) : undefined;
  const tangents = stated ?? generated;
  const mesh = new Mesh({
    primitive,
    positions,
    indices,
    normals: attributeOf(normals),
    uvs: attributeOf(uvs),
    secondUvs: attributeOf(secondUvs),
    tangents: tangents && { values: tangents.values, indices: generated?.indices },
    colors: attributeOf(readColors(sources, attributes.COLOR_0, read)),
    // The format asks for flat shading where there are no normals.
    creaseAngle: 0,
  });
  const lost = indices.length / CORNERS[primitive] - mesh.count;
  if (lost > 0) {
    const cause = `accessors[${attributes.POSITION}] holds a coordinate that is not a finite number`;
    document.omit(primitive, cause, lost);
  }
  const targets = (Array.isArray(definition.targets) ? definition.targets : []).map((target) => ({
    positions: read(valueAt(target, ["POSITION"]), 3),
    normals: read(valueAt(target, ["NORMAL"]), 3),
    tangents: tangents && isGiven(attributes.TANGENT) ? read(valueAt(target, ["TANGENT"]), 3) : undefined,
  }));
  const shape = { positions, normals, tangents: tangents?.values, splitVertices: generated?.splitVertices };
  return { mesh, material, variants, shape, influences: readInfluences(attributes, read), targets };
}

/** One mesh serves a primitive's own material and those of its variants, so it must have what each needs. */
function materialsOf({ document, materials }: PrimitiveSources, definition: GltfPrimitive) {
  const own = materials.get(definition.material);
  if (!definition.extensions?.KHR_materials_variants) {
    return { material: own?.material, uvSets: own?.uvSets ?? [], tangentUse: tangentUseOf(own?.material) };
  }
  const others = [...variantMaterials(document, definition)].flatMap(([variant, index]) => {
    const mapped = materials.get(index);
    return mapped ? { variant, mapped } : [];
  });
  const uvSets = [...new Set([own, ...others.map(({ mapped }) => mapped)].flatMap((one) => one?.uvSets ?? []))];
  const variants = new Map(others.map(({ variant, mapped }) => [variant, [withUvSets(mapped, uvSets)]]));
  const tangentUse = [own?.material, ...[...variants.values()].flat()].map(tangentUseOf).find(Boolean);
  return { material: own?.material, variants, uvSets, tangentUse };
}

const attributeOf = <Values>(values: Values | undefined) => values && { values };

function readColors(
  { accessors, document }: PrimitiveSources,
  index: unknown,
  read: ReadAttribute,
): Uint8Array | undefined {
  const size = isGiven(index)
    ? document.omissions.attempt("vertex attributes", () => accessors.size(index))
    : undefined;
  const channels = size === 4 ? 4 : 3;
  const linear = size && read(index, channels);
  return linear ? toColorBytes(linear, channels) : undefined;
}

function readInfluences(attributes: GltfPrimitive["attributes"], read: ReadAttribute): Influences[] {
  const influences: Influences[] = [];
  for (let set = 0; attributes[`JOINTS_${set}`] !== undefined; set++) {
    const [joints, weights] = [read(attributes[`JOINTS_${set}`], 4), read(attributes[`WEIGHTS_${set}`], 4)];
    if (joints && weights) influences.push({ joints: new Uint16Array(joints), weights });
  }
  return influences;
}

function readIndices(accessors: Accessors, { indices, mode }: GltfPrimitive, vertices: number): Uint32Array {
  const { primitive, count, order } = DRAW_MODES[mode];
  if (indices === undefined) return order?.(vertices) ?? sequence(CORNERS[primitive] * count(vertices));
  const listed = new Uint32Array(accessors.stored(indices, 1));
  for (let at = 0; at < listed.length; at++) {
    if (listed[at] >= vertices) throw accessors.fault(indices, `uses vertex ${listed[at]}, but there are ${vertices}`);
  }
  const whole = CORNERS[primitive] * count(listed.length);
  return order?.(listed.length).map((at) => listed[at]) ?? (whole < listed.length ? listed.slice(0, whole) : listed);
}
