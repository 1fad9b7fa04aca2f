// The parts of glTF's JSON that rastty uses, with their defaults. Checking them first lets a fault be named by its path.
import { z } from "zod";
import { validate } from "../json.js";
import type { InputFile } from "../reader.js";
import { checkVersion } from "./container.js";

export const COMPONENT_BYTES = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 } as const;
export const COMPONENTS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 } as const;

export const count = z.int().min(0);
export const name = z.string().catch("");
const offset = count.default(0);
const vec3 = z.tuple([z.number(), z.number(), z.number()]);
const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

function schemaFor(json: Record<string, unknown>) {
  const indexInto = (list: string) => {
    const length = Array.isArray(json[list]) ? json[list].length : 0;
    return count.lt(length, { error: ({ input }) => `is ${input}, but "${list}" has only ${length}` });
  };
  const [buffer, bufferView, accessor, node] = ["buffers", "bufferViews", "accessors", "nodes"].map(indexInto);
  const accessors = z.record(z.string(), accessor);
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
  const primitive = z.object({
    attributes: accessors,
    indices: accessor.optional(),
    material: z.number().optional(),
    mode: count.max(6).default(4),
    targets: listOf(accessors),
    extensions: z
      .object({ KHR_draco_mesh_compression: z.object({ bufferView, attributes: z.record(z.string(), count) }) })
      .partial()
      .default({}),
  });
  const animation = z.object({
    name,
    samplers: listOf(
      z.object({
        input: accessor,
        output: accessor,
        interpolation: z.enum(["STEP", "LINEAR", "CUBICSPLINE"]).default("LINEAR"),
      }),
    ),
    channels: listOf(z.object({ sampler: count, target: z.object({ node: node.optional(), path: z.string() }) })),
  });

  return z.object({
    extensionsUsed: listOf(z.string()),
    extensionsRequired: listOf(z.string()),
    buffers: listOf(z.object({ uri: z.string().optional() })),
    bufferViews: listOf(
      z.object({
        ...range,
        byteStride: count.transform((stride) => stride || undefined).optional(),
        // The later extension only adds to the earlier, and one decoder reads both.
        extensions: z
          .object({ EXT_meshopt_compression: meshopt.optional(), KHR_meshopt_compression: meshopt.optional() })
          .transform((both) => ({
            EXT_meshopt_compression: both.EXT_meshopt_compression ?? both.KHR_meshopt_compression,
          }))
          .optional(),
      }),
    ),
    accessors: listOf(
      z.object({
        bufferView: bufferView.optional(),
        byteOffset: offset,
        componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
        normalized: z.boolean().default(false),
        count,
        type: z.enum(Object.keys(COMPONENTS) as (keyof typeof COMPONENTS)[]),
        sparse: sparse.optional(),
      }),
    ),
    meshes: listOf(z.object({ name, primitives: listOf(primitive), weights: listOf(z.number()) })),
    nodes: listOf(
      z.object({
        name,
        children: listOf(node),
        mesh: indexInto("meshes").optional(),
        skin: indexInto("skins").optional(),
        weights: z.array(z.number()).optional(),
        matrix: z.array(z.number()).length(16).optional(),
        translation: vec3.default([0, 0, 0]),
        rotation: z.tuple([z.number(), z.number(), z.number(), z.number()]).default([0, 0, 0, 1]),
        scale: vec3.default([1, 1, 1]),
        extensions: z.object({ EXT_mesh_gpu_instancing: z.object({ attributes: accessors }).optional() }).optional(),
      }),
    ),
    skins: listOf(z.object({ joints: z.array(node), inverseBindMatrices: accessor.optional() })),
    animations: listOf(animation),
    scenes: listOf(z.object({ nodes: listOf(node) })),
    scene: count.default(0),
    // A fault in one of these is only a warning, so each is checked when it is used.
    materials: listOf(z.unknown()),
    textures: listOf(z.unknown()),
    samplers: listOf(z.unknown()),
    images: listOf(z.unknown()),
  });
}

export type Gltf = z.output<ReturnType<typeof schemaFor>>;
export type GltfNode = Gltf["nodes"][number];
export type GltfPrimitive = Gltf["meshes"][number]["primitives"][number];

export function checkGltf(file: InputFile, json: unknown): Gltf {
  const head = validate(file, z.looseObject({ asset: z.object({ version: z.coerce.string() }) }), json);
  checkVersion(file, head.asset.version);
  return validate(file, schemaFor(head), json);
}
