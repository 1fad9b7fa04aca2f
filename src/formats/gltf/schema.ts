// The parts of glTF's JSON that rastty uses, with their defaults. Checking them lets a fault be named by its path.
// What a picture can do without is left unknown here and checked where it is read, so that a fault costs only itself.

import { z } from "zod";
import { saturate } from "../../image/color.js";

export const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;

export const count = z.int().min(0);
export const anyName = z.string().catch("");
export const fraction = z.number().transform(saturate);
export const rgb = z.tuple([fraction, fraction, fraction]);
const offset = count.default(0);
const unchecked = z.unknown().optional();
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).catch([]);

/** Some exporters write null or -1 for an index that they should have left out. */
export const isGiven = (index: unknown): boolean => index !== undefined && index !== null && index !== -1;
const optional = (index: z.ZodInt) => z.preprocess((given) => (isGiven(given) ? given : undefined), index.optional());

/** Exporters in languages that cannot tell the two apart write an empty list for an empty object. */
export const extensionsOf = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(
    (given) => (typeof given === "object" && given !== null && !Array.isArray(given) ? given : undefined),
    z.object(shape).partial().optional(),
  );

/** An item of each of the file's lists. Only their lengths are given, since zod holds on to some schemas for good. */
export function itemSchemas(lengths: ReadonlyMap<string, number>) {
  const indexInto = (list: string) => {
    const length = lengths.get(list) ?? 0;
    return count.lt(length, { error: ({ input }) => `is ${input}, but "${list}" has only ${length}` });
  };
  const [buffer, bufferView, accessor] = ["buffers", "bufferViews", "accessors"].map(indexInto);
  const range = { buffer, byteOffset: offset, byteLength: count };
  const meshopt = z.object({
    ...range,
    byteStride: count,
    count,
    mode: z.enum(["ATTRIBUTES", "TRIANGLES", "INDICES"]),
    filter: z.string().optional(),
  });
  const sparse = z.object({
    count,
    indices: z.object({ bufferView, byteOffset: offset, componentType: z.literal([5121, 5123, 5125]) }),
    values: z.object({ bufferView, byteOffset: offset }),
  });
  const draco = z.object({ bufferView, attributes: z.record(z.string(), count) });
  const primitive = z.object({
    attributes: z.looseObject({ POSITION: accessor.optional() }).default({}),
    indices: optional(accessor),
    material: unchecked,
    mode: count.max(6).default(4),
    targets: unchecked,
    extensions: extensionsOf({
      KHR_draco_mesh_compression: draco,
      KHR_materials_variants: unchecked,
      KHR_gaussian_splatting: unchecked,
    }),
  });
  const otherSource = z.object({ source: count });
  const instancing = z.object({ attributes: z.record(z.string(), accessor) });

  return {
    bufferViews: z.object({
      ...range,
      byteStride: count.nullish(),
      // The later extension only adds to the earlier, and one decoder reads both.
      extensions: extensionsOf({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }),
    }),
    accessors: z.object({
      bufferView: optional(bufferView),
      byteOffset: offset,
      componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
      normalized: z.boolean().default(false),
      count,
      type: z.enum(Object.keys(COMPONENTS) as (keyof typeof COMPONENTS)[]),
      sparse: sparse.nullish(),
    }),
    meshes: z.object({ name: unchecked, primitives: z.array(primitive).nullish(), weights: unchecked }),
    nodes: z.object({
      name: unchecked,
      mesh: optional(indexInto("meshes")),
      extensions: extensionsOf({ EXT_mesh_gpu_instancing: instancing, KHR_lights_punctual: unchecked }),
      children: unchecked,
      skin: unchecked,
      camera: unchecked,
      weights: unchecked,
      matrix: unchecked,
      translation: unchecked,
      rotation: unchecked,
      scale: unchecked,
    }),
    skins: z.object({ joints: z.array(z.unknown()), inverseBindMatrices: optional(accessor) }),
    animations: z.object({ name: anyName, samplers: listOf(z.unknown()), channels: listOf(z.unknown()) }),
    cameras: z.union([
      z.object({ name: anyName, perspective: z.object({ yfov: z.number().gt(1e-4).lt(3.14) }) }),
      z.object({ name: anyName, orthographic: z.object({ ymag: z.number().gt(1e-30).lt(1e30) }) }),
    ]),
    materials: z.looseObject({}),
    textures: z.object({
      source: optional(count),
      sampler: unchecked,
      extensions: extensionsOf({ EXT_texture_webp: otherSource, KHR_texture_basisu: otherSource }),
    }),
    samplers: z.object({ wrapS: count, wrapT: count, magFilter: count }).partial(),
    images: z.object({ uri: z.string().optional(), bufferView: optional(bufferView) }),
  };
}

export type ItemSchemas = ReturnType<typeof itemSchemas>;
export type ListName = keyof ItemSchemas;
export type Item<List extends ListName> = z.output<ItemSchemas[List]>;
export type GltfNode = Item<"nodes">;
export type GltfPrimitive = NonNullable<Item<"meshes">["primitives"]>[number];

export const topLevel = z.looseObject({
  // Only a file of another version has to say so.
  asset: z.object({ version: z.coerce.string().default("2") }),
  extensionsUsed: listOf(anyName),
  extensionsRequired: listOf(anyName),
  scene: count.catch(0),
});
