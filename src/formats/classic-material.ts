import { BLACK, type Color, fromSrgb, gray, scaleColor, WHITE } from "../image/color.js";
import { type Bitmap, hasTransparency } from "../image/framebuffer.js";
import { Memos } from "../memo/memo.js";
import { createMaterial, type Material, type Texture } from "../mesh/material.js";

/** A Phong material as MTL and 3DS state it. Colours are sRGB, from 0 to 1. */
export interface ClassicMaterial {
  name: string;
  ambient?: Color;
  diffuse?: Color;
  specular?: Color;
  emissive?: Color;
  shininess?: number;
  opacity?: number;
  ior?: number;
  texture?: Texture;
  emissiveTexture?: Texture;
  opacityTexture?: Texture;
}

const UNSTATED_DIFFUSE = gray(0.8);
/** Many exporters write a black ambient colour, which would leave all that faces away from the lights black. */
const LEAST_AMBIENT = 0.7;
/** Highlights broader than this are dimmed in proportion, as they would otherwise bleach the whole surface. */
const SHARP_SHININESS = 64;
const BRIGHTEST_HIGHLIGHT = 0.6;
/** An opacity map is taken for a cut-out if less than this fraction of it is partly clear. */
const CUT_OUT_FRINGE = 0.15;

const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
const toLinear = (color: Color): Color => fromSrgb(...scaleColor(color, 1));

/** Files are full of values that their authors never saw applied, so this follows what was meant. */
export function interpretMaterial(classic: ClassicMaterial): Material {
  const { name, ambient = WHITE, specular = BLACK, shininess = 32, opacity = 1, ior = 1, emissiveTexture } = classic;
  const diffuse = classic.diffuse ?? UNSTATED_DIFFUSE;
  const emissive = classic.emissive ?? BLACK;
  const ambientFraction = (channel: number): number =>
    ambient[channel] >= diffuse[channel] ? 1 : clamp(ambient[channel] / diffuse[channel], LEAST_AMBIENT, 1);
  return createMaterial({
    name,
    color: toLinear(classic.texture ? asTint(diffuse) : diffuse),
    ambient: [ambientFraction(0), ambientFraction(1), ambientFraction(2)],
    specular: scaleColor(toLinear(specular), BRIGHTEST_HIGHLIGHT * clamp(shininess / SHARP_SHININESS, 0, 1)),
    shininess: clamp(shininess, 1, 1000),
    emissive: emissiveTexture && Math.max(...emissive) === 0 ? WHITE : toLinear(emissive),
    emissiveTexture,
    // Exporters disagree on which end of the scale is clear, and nobody means a surface to be invisible.
    opacity: opacity > 0 ? Math.min(opacity, 1) : 1,
    ior: clamp(ior, 1, 10),
    ...withOpacityMap(classic),
  });
}

/** Under a texture, a colour's darkness is only the exporter's default, often black or grey, so just its hue is kept. */
function asTint(color: Color): Color {
  const brightest = Math.max(...color);
  return brightest > 0.001 ? scaleColor(color, 1 / brightest) : WHITE;
}

/** Scales, turns counter-clockwise and then shifts a file's texture coordinates, in which v runs upwards. */
export function uvTransform(
  [across, up]: readonly number[],
  [u, v]: readonly number[],
  radians = 0,
): Texture["transform"] {
  if (across === 1 && up === 1 && u === 0 && v === 0 && radians === 0) return undefined;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [cos * across, sin * up, u - sin * up, 0 - sin * across, cos * up, 1 - v - cos * up];
}

/** Materials often share a pair of maps. */
const merged = new Memos<Bitmap, ReturnType<typeof mergeAlpha>>(Infinity);
const BLANK: Bitmap = { width: 1, height: 1, data: new Uint8Array(4).fill(255) };

function withOpacityMap({ texture, opacityTexture }: ClassicMaterial): Partial<Material> {
  if (!opacityTexture) return { texture };
  const colors = texture?.image ?? BLANK;
  const { image, alpha } = merged.of(opacityTexture.image, [colors], () => mergeAlpha(colors, opacityTexture.image));
  return { texture: { ...(texture ?? opacityTexture), image }, alpha };
}

/** Opacity is the map's alpha if it has any, and otherwise its brightness. */
function mergeAlpha(colors: Bitmap, opacities: Bitmap): { image: Bitmap; alpha: Material["alpha"] } {
  const hasAlpha = hasTransparency(opacities);
  if (!hasAlpha && colors === opacities) return { image: colors, alpha: "ignore" };
  const width = Math.max(colors.width, opacities.width);
  const height = Math.max(colors.height, opacities.height);
  const texel = (from: Bitmap, x: number, y: number): number =>
    4 * (Math.floor((y * from.height) / height) * from.width + Math.floor((x * from.width) / width));
  const data = new Uint8Array(4 * width * height);
  let partlyClear = 0;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const color = texel(colors, x, y);
      for (let channel = 0; channel < 3; channel++) data[at + channel] = colors.data[color + channel];
      data[at + 3] = opacities.data[texel(opacities, x, y) + (hasAlpha ? 3 : 1)];
      if (data[at + 3] > 16 && data[at + 3] < 240) partlyClear++;
    }
  }
  return { image: { width, height, data }, alpha: partlyClear < CUT_OUT_FRINGE * width * height ? "mask" : "blend" };
}
