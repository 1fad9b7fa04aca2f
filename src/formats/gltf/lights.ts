import { z } from "zod";
import { Light } from "../../scene/light.js";
import type { SceneNode } from "../../scene/node.js";
import { validate, valueAt } from "../json.js";
import { LIMITS, overLimit } from "../limits.js";
import type { GltfDocument } from "./document.js";
import type { BuiltNode } from "./nodes.js";
import { anyName, count, rgb } from "./schema.js";

const NAME = "KHR_lights_punctual";

const angle = z.number().transform((radians) => Math.min(Math.PI / 2, Math.max(0, radians)));
const lightSchema = z.object({
  name: anyName,
  type: z.enum(["directional", "point", "spot"]),
  color: rgb.default([1, 1, 1]),
  intensity: z.number().min(0).default(1),
  range: z.number().positive().optional().catch(undefined),
  spot: z.object({ innerConeAngle: angle.default(0), outerConeAngle: angle.default(Math.PI / 4) }).prefault({}),
});
type Definition = z.output<typeof lightSchema>;

/** Gives each node its punctual light. Past the limit, suns are kept first and then the brightest. */
export function addLights(document: GltfDocument, built: ReadonlyMap<number, BuiltNode>): void {
  const placed: { parent: SceneNode; definition: Definition }[] = [];
  for (const [index, { copies }] of built) {
    const use = document.item("nodes", index).extensions?.[NAME];
    const definition =
      use === undefined ? undefined : document.omissions.attempt("lights", () => readLight(document, use, index));
    if (definition) for (const parent of copies) placed.push({ parent, definition });
  }
  const rank = ({ type, intensity }: Definition): number => (type === "directional" ? Number.MAX_VALUE : intensity);
  if (placed.length > LIMITS.lights) placed.sort((a, b) => rank(b.definition) - rank(a.definition));
  for (const [at, { parent, definition }] of placed.entries()) {
    if (at < LIMITS.lights) parent.add(lightOf(definition));
    else document.omit("lights", `the file has ${overLimit("lights")}`);
  }
}

function readLight(document: GltfDocument, use: unknown, node: number): Definition {
  const index = validate(document.file, count, valueAt(use, ["light"]), ["nodes", node, "extensions", NAME, "light"]);
  const path = ["extensions", NAME, "lights", index];
  return validate(document.file, lightSchema, valueAt(document.json, path), path);
}

function lightOf({ name, type, color, intensity, range, spot }: Definition): Light {
  if (type === "directional") return new Light({ name, color, intensity, direction: [0, 0, -1], physical: {} });
  const outer = spot.outerConeAngle;
  const cone = type === "spot" ? { inner: Math.min(spot.innerConeAngle, outer), outer } : undefined;
  return new Light({ name, color, intensity, physical: { range, cone } });
}
