import { type Color, scaleColor } from "../../image/color.js";
import { toRadians } from "../../math/angle.js";
import type { Material, Wrap } from "../../mesh/material.js";
import { type ClassicMaterial, interpretMaterial } from "../classic-material.js";
import type { Omissions } from "../omissions.js";
import { textOf } from "../scanner.js";
import type { NamedTexture, Textures } from "../textures.js";
import type { Chunk } from "./chunks.js";

const ID = {
  floatColor: 0x0010,
  byteColor: 0x0011,
  linearByteColor: 0x0012,
  linearFloatColor: 0x0013,
  wholePercent: 0x0030,
  floatPercent: 0x0031,
  name: 0xa000,
  ambient: 0xa010,
  diffuse: 0xa020,
  specular: 0xa030,
  glossiness: 0xa040,
  highlightStrength: 0xa041,
  transparency: 0xa050,
  selfIllumination: 0xa084,
  colorMap: 0xa200,
  opacityMap: 0xa210,
  mapPath: 0xa300,
  mapTiling: 0xa351,
  mapScaleU: 0xa354,
  mapScaleV: 0xa356,
  mapOffsetU: 0xa358,
  mapOffsetV: 0xa35a,
  mapAngle: 0xa35c,
};
/** Every kind of map: colour, specular, opacity, reflection and bump, then a second colour, shininess, glow and masks. */
const MAP_IDS = [
  0xa200, 0xa204, 0xa210, 0xa220, 0xa230, 0xa33a, 0xa33c, 0xa33d, 0xa33e, 0xa340, 0xa342, 0xa344, 0xa346, 0xa348,
  0xa34a, 0xa34c,
];
const TILING = { mirror: 0x02, none: 0x10 };

/** Its textures are opened only if a face turns out to use it. */
export interface PendingMaterial {
  /** By `Chunk.text`. */
  readonly name: string;
  /** Of all its maps, whether or not they are drawn. */
  readonly paths: readonly string[];
  /** Resolves to what makes the material. Call that once all are loaded, since a picture may shrink to make room for another. */
  load(textures: Textures): Promise<() => Material>;
}

export function readMaterial(entry: Chunk, omissions: Omissions): PendingMaterial {
  const parts = entry.childrenById();
  const optional = <Value>(id: number, read: (chunk: Chunk) => Value | undefined): Value | undefined => {
    const chunk = parts.get(id);
    return chunk && omissions.attempt("material settings", () => read(chunk));
  };
  const name = optional(ID.name, (chunk) => chunk.text()) ?? "";
  const diffuse = optional(ID.diffuse, readColor);
  const specular = optional(ID.specular, readColor);
  const glossiness = optional(ID.glossiness, readFraction);
  const classic: ClassicMaterial = {
    name: textOf(name),
    ambient: optional(ID.ambient, readColor),
    diffuse,
    specular: specular && scaleColor(specular, optional(ID.highlightStrength, readFraction) ?? 1),
    emissive: diffuse && scaleColor(diffuse, optional(ID.selfIllumination, readFraction) ?? 0),
    // The exponent doubles with each tenth of glossiness, as lib3ds has it.
    shininess: glossiness === undefined ? undefined : 2 ** (10 * Math.min(1, glossiness)),
    opacity: 1 - (optional(ID.transparency, readFraction) ?? 0),
  };
  const maps = new Map(MAP_IDS.map((id) => [id, optional(id, readMap)]));
  return {
    name,
    paths: [...maps.values()].flatMap((map) => map?.path ?? []),
    async load(textures) {
      const [colorMap, opacityMap] = [maps.get(ID.colorMap), maps.get(ID.opacityMap)];
      const texture = colorMap && (await textures.open(colorMap));
      const opacityTexture = opacityMap && (await textures.open(opacityMap));
      // Here a texture takes the place of the colour, where in MTL it is multiplied by it.
      const textured = texture && {
        texture,
        emissiveTexture: classic.emissive?.some(Boolean) ? texture : undefined,
        diffuse: undefined,
      };
      return () => interpretMaterial({ ...classic, ...textured, opacityTexture });
    },
  };
}

function readMap(map: Chunk): NamedTexture | undefined {
  const parts = map.childrenById();
  const path = parts.get(ID.mapPath)?.text();
  if (!path) return undefined;
  const tiling = parts.get(ID.mapTiling)?.uint16() ?? 0;
  const wrap: Wrap = tiling & TILING.none ? "clamp" : tiling & TILING.mirror ? "mirror" : "repeat";
  const [across, down] = [ID.mapScaleU, ID.mapScaleV].map((id) => parts.get(id)?.float() || 1);
  const [right, below, degrees] = [ID.mapOffsetU, ID.mapOffsetV, ID.mapAngle].map((id) => parts.get(id)?.float() ?? 0);
  // The picture is scaled and turned counter-clockwise about its middle, and moved right by the u offset and down by the
  // v offset. 3ds Max moves it up by its own v offset, and negates that when it writes the file.
  const [cos, sin] = [Math.cos(toRadians(degrees)), Math.sin(toRadians(degrees))];
  const row = (u: number, v: number) => [u, v, 0.5 - u * (0.5 + right) - v * (0.5 + below)] as const;
  const isPlaced = across !== 1 || down !== 1 || right !== 0 || below !== 0 || degrees !== 0;
  const transform = [...row(across * cos, 0 - across * sin), ...row(down * sin, down * cos)] as const;
  return { path: textOf(path), wrap: [wrap, wrap], transform: isPlaced ? transform : undefined };
}

function readColor(parent: Chunk): Color | undefined {
  const parts = parent.childrenById();
  const bytes = parts.get(ID.byteColor) ?? parts.get(ID.linearByteColor);
  if (bytes) return [bytes.uint8() / 255, bytes.uint8() / 255, bytes.uint8() / 255];
  const floats = parts.get(ID.floatColor) ?? parts.get(ID.linearFloatColor);
  return floats && [floats.float(), floats.float(), floats.float()];
}

/** From 0 to 1. */
function readFraction(parent: Chunk): number | undefined {
  const parts = parent.childrenById();
  const whole = parts.get(ID.wholePercent)?.uint16();
  const float = parts.get(ID.floatPercent)?.float();
  if (whole !== undefined) return whole / 100;
  // Programs disagree on whether this one runs to 1 or to 100.
  return float !== undefined && float > 1 ? float / 100 : float;
}
