// The one definition of a scene file: it checks them, types them, and is published as JSON Schema.
import { z } from "zod";
import { ROTATION_ORDERS } from "../../math/euler.js";
import * as vec3 from "../../math/vec3.js";
import { TOPOLOGIES, triangleCount } from "../../mesh/topologies.js";
import { ENVIRONMENT_NAMES } from "../../scene/environment.js";
import { PATTERN_NAMES } from "./patterns.js";

const between = (min: number, max: number) => {
  const error = `must be between ${min} and ${max}`;
  return z.number().min(min, error).max(max, error);
};
const strength = z.number().min(0);
const vector = z.tuple([z.number(), z.number(), z.number()], { error: "must be three numbers" });
const COLOR_ERROR = 'must be a colour such as "#ff8800"';
const color = z.string(COLOR_ERROR).regex(/^#([0-9a-fA-F]{3}){1,2}$/, COLOR_ERROR);

const material = z
  .strictObject({
    color: color.describe("Multiplies the texture."),
    texture: z
      .string()
      .min(1)
      .meta({ description: "A picture's path, or the name of a built-in pattern.", examples: PATTERN_NAMES }),
    repeat: z
      .union([z.number(), z.tuple([z.number(), z.number()])], { error: "must be one number or two" })
      .describe("How many times the texture fits across the surface, or across and down."),
    ambient: strength.describe("Times the colour: the fraction of the scene's ambient light that shows."),
    diffuse: strength.describe("Times the colour: the fraction of each light that is scattered."),
    specular: strength.describe("The brightness of highlights."),
    shininess: strength.describe("Phong's exponent: more makes highlights smaller."),
    reflect: between(0, 1).describe("The fraction that shows the mirror image."),
    opacity: between(0, 1).describe("The fraction that shows this surface rather than what is behind it."),
    ior: between(0.1, 10).describe("The index of refraction, which shows in raytrace mode. Glass is 1.5."),
    metallic: between(0, 1).describe("For physically based modes: 1 for bare metal, 0 for anything else."),
    roughness: between(0, 1).describe("For physically based modes: 0 is polished and 1 is matte."),
    emissive: z
      .union([color, between(0, 1e6)], { error: 'must be a colour such as "#ff8800", or a number' })
      .describe("The light that the surface gives off: a colour, or a multiple of its own colour."),
    unlit: z.boolean().describe("Shows the colour as it is, like a lamp."),
    doubleSided: z.boolean().describe("False hides the surface from behind, so that a wall never blocks the view."),
  })
  .partial();

const lamp = {
  color: color.optional(),
  intensity: strength.optional().describe("Multiplies the colour. Light does not fade with distance."),
  shadows: z.boolean().optional().describe("False for a light that casts none, which is faster."),
};
const light = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("point"), position: vector, ...lamp }),
    z.strictObject({
      type: z.literal("directional"),
      direction: vector
        .refine((given) => vec3.length(given) > 0, "must not be zero")
        .describe("The way the light travels."),
      ...lamp,
    }),
  ],
  { error: "must be point or directional" },
);

const ownKeys = z
  .strictObject({
    name: z.string(),
    shape: z
      .enum(["cube", "sphere", "cylinder", "cone", "torus", "knot", "plane"])
      .describe("Fits the box from -1 to 1."),
    model: z.string().min(1).describe("The path of a model or of another scene file."),
    up: z.enum(vec3.SIGNED_AXES).describe("The model's axis that is turned to y. By default, that of its format."),
    topology: z.enum(TOPOLOGIES).describe("How the vertices are read as triangles."),
    vertices: z.array(vector).min(3),
    flip: z.array(z.int().min(0)).describe("The triangles, numbered from 0, that face the other way."),
    position: vector,
    rotation: vector.describe("Degrees about x, y and z."),
    order: z.enum(ROTATION_ORDERS).describe("The axes in the order in which their rotations are applied."),
    scale: z.union([z.number(), vector], { error: "must be one number or three" }),
    spin: vector.describe("Degrees a second, added to the rotation."),
    material: material.describe("Also applies to the children, key by key, and overrides a model's own."),
    lights: z.array(light).describe("Lights that move with this object."),
  })
  .partial();

export type MaterialDefinition = z.output<typeof material>;
export type LightDefinition = z.output<typeof light>;
export type ObjectDefinition = z.output<typeof ownKeys> & { children?: ObjectDefinition[] };

const object: z.ZodType<ObjectDefinition> = ownKeys
  .extend({ children: z.lazy(() => z.array(object)).optional() })
  .superRefine((given, context) => {
    const [message, ...path] = contradictionIn(given) ?? [];
    if (message) context.addIssue({ code: "custom", message, path });
  })
  .meta({ id: "object", description: "A shape, a model or a topology; with none of these, a group." });

function contradictionIn(given: ObjectDefinition): [message: string, ...path: PropertyKey[]] | undefined {
  const { topology, vertices, flip } = given;
  const kinds = (["shape", "model", "topology"] as const).filter((kind) => given[kind] !== undefined);
  if (kinds.length > 1) return [`has both "${kinds[0]}" and "${kinds[1]}", but can be only one`];
  if (given.up && !given.model) return ['is only for a "model"', "up"];
  if (!topology) return vertices || flip ? ["is missing", "topology"] : undefined;
  if (!vertices) return ["is missing", "vertices"];
  if (topology === "triangles" && vertices.length % 3 !== 0) return ["must come in threes", "vertices"];
  const count = triangleCount(topology, vertices.length);
  const stray = flip?.findIndex((triangle) => triangle >= count) ?? -1;
  return stray < 0 ? undefined : [`must be between 0 and ${count - 1}`, "flip", stray];
}

const camera = z
  .strictObject({
    name: z.string().optional().describe("For --camera."),
    position: vector,
    target: vector.default([0, 0, 0]),
    fov: between(1, 179).default(40).describe("Degrees across the picture's narrower side."),
  })
  .refine(({ position, target }) => !vec3.equals(position, target), {
    path: ["target"],
    error: "must differ from the position",
  });

export const sceneFile = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional(),
    background: color.optional().describe("Without one, the terminal's own shows."),
    ambient: strength.optional().describe("The light that reaches every surface."),
    mode: z
      .enum(["phong", "raytrace", "pbr", "pathtrace"])
      .optional()
      .describe("The mode to open in, unless --mode is given."),
    environment: z.string().min(1).optional().meta({
      description: "The light from all around in pbr and pathtrace: a built-in name, a colour or a panorama's path.",
      examples: ENVIRONMENT_NAMES,
    }),
    camera: camera.optional().describe("Without one, the view is fitted to the scene."),
    lights: z.array(light).optional().describe("Without any, the scene gets the viewer's own."),
    objects: z.array(object),
  })
  .meta({ title: "rastty scene" });

export function sceneJsonSchema(): object {
  return z.toJSONSchema(sceneFile, { io: "input", target: "draft-7" });
}
