import { type Color, scaleColor } from "../../image/color.js";
import type { Material, Texture, Wrap } from "../../mesh/material.js";
import { type ClassicMaterial, interpretMaterial, placeTexture } from "../classic-material.js";
import type { Textures } from "../textures.js";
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
};
const TILING = { mirror: 0x02, none: 0x10 };

/** Its textures are opened only if a face turns out to use it. */
export interface PendingMaterial {
  readonly name: string;
  build(textures: Textures): Promise<Material>;
}

export function readMaterial(entry: Chunk): PendingMaterial {
  const parts = entry.childrenById();
  const name = parts.get(ID.name)?.text() ?? "";
  const diffuse = readColor(parts.get(ID.diffuse));
  const specular = readColor(parts.get(ID.specular));
  const glossiness = readShare(parts.get(ID.glossiness));
  const classic: ClassicMaterial = {
    name,
    ambient: readColor(parts.get(ID.ambient)),
    diffuse,
    specular: specular && scaleColor(specular, readShare(parts.get(ID.highlightStrength)) ?? 1),
    emissive: diffuse && scaleColor(diffuse, readShare(parts.get(ID.selfIllumination)) ?? 0),
    // The exponent doubles with each tenth of glossiness, as lib3ds has it.
    shininess: glossiness === undefined ? undefined : 2 ** (10 * Math.min(1, glossiness)),
    opacity: 1 - (readShare(parts.get(ID.transparency)) ?? 0),
  };
  const [colorMap, opacityMap] = [readMap(parts.get(ID.colorMap)), readMap(parts.get(ID.opacityMap))];
  return {
    name,
    async build(textures) {
      const texture = await colorMap?.(textures);
      const opacityTexture = await opacityMap?.(textures);
      // Here a texture takes the place of the colour, where in MTL it is multiplied by it.
      const textured = texture && {
        texture,
        emissiveTexture: classic.emissive?.some(Boolean) ? texture : undefined,
        diffuse: undefined,
      };
      return interpretMaterial({ ...classic, ...textured, opacityTexture });
    },
  };
}

function readMap(map: Chunk | undefined): ((textures: Textures) => Promise<Texture | undefined>) | undefined {
  if (!map) return undefined;
  const parts = map.childrenById();
  const path = parts.get(ID.mapPath)?.text();
  if (!path) return undefined;
  const tiling = parts.get(ID.mapTiling)?.uint16() ?? 0;
  const wrap: Wrap = tiling & TILING.none ? "clamp" : tiling & TILING.mirror ? "mirror" : "repeat";
  const scale = [ID.mapScaleU, ID.mapScaleV].map((id) => parts.get(id)?.float() || 1);
  // The picture is moved by the offset, and scaled about its middle.
  const offset = [ID.mapOffsetU, ID.mapOffsetV].map(
    (id, axis) => 0.5 - scale[axis] * (0.5 + (parts.get(id)?.float() ?? 0)),
  );
  return async (textures) => {
    const image = await textures.load(path);
    return image && { ...placeTexture(image, scale, offset), wrap: [wrap, wrap] };
  };
}

function readColor(parent: Chunk | undefined): Color | undefined {
  if (!parent) return undefined;
  const parts = parent.childrenById();
  const bytes = parts.get(ID.byteColor) ?? parts.get(ID.linearByteColor);
  if (bytes) return [bytes.uint8() / 255, bytes.uint8() / 255, bytes.uint8() / 255];
  const floats = parts.get(ID.floatColor) ?? parts.get(ID.linearFloatColor);
  return floats && [floats.float(), floats.float(), floats.float()];
}

/** From 0 to 1. */
function readShare(parent: Chunk | undefined): number | undefined {
  if (!parent) return undefined;
  const parts = parent.childrenById();
  const whole = parts.get(ID.wholePercent)?.uint16();
  const float = parts.get(ID.floatPercent)?.float();
  if (whole !== undefined) return whole / 100;
  // Programs disagree on whether this one runs to 1 or to 100.
  return float !== undefined && float > 1 ? float / 100 : float;
}
