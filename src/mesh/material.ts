import { BLACK, type Color, fromHex, gray, WHITE } from "../image/color.js";
import type { Bitmap } from "../image/framebuffer.js";

export type Wrap = "repeat" | "clamp" | "mirror";

/** A picture on a surface. Texture coordinates (0, 0) are its top left corner and (1, 1) its bottom right. */
export interface Texture {
  readonly image: Bitmap;
  /** Along u and v; both repeat by default. */
  readonly wrap?: readonly [Wrap, Wrap];
  /** `[a, b, c, d, e, f]` samples at `(a*u + b*v + c, d*u + e*v + f)`. */
  readonly transform?: readonly [number, number, number, number, number, number];
  /** Enlarges with hard edges, for pixel art and palettes. */
  readonly nearest?: boolean;
}

/** With c = color * texture * vertex colour: Ka = ambient * c, Kd = diffuse * c and Ks = specular. */
export interface Material {
  readonly name: string;
  readonly color: Color;
  readonly texture?: Texture;
  readonly ambient: Color;
  readonly diffuse: number;
  readonly specular: Color;
  readonly shininess: number;
  readonly emissive: Color;
  /** Multiplies `emissive`. */
  readonly emissiveTexture?: Texture;
  /** The share of a pixel that shows the mirror image. */
  readonly reflect: number;
  /** The share of the remainder that shows this surface rather than what lies behind it. */
  readonly opacity: number;
  /** What the alpha of the texture and the vertex colours does: nothing, cut holes, or multiply `opacity`. */
  readonly alpha: "ignore" | "mask" | "blend";
  /** With a mask, the surface is there only where alpha times opacity reaches this. */
  readonly alphaCutoff: number;
  /** The index of refraction, for ray tracing. */
  readonly ior: number;
  /** False where the file asks for back faces to be culled. */
  readonly doubleSided: boolean;
  readonly unlit: boolean;
}

/** White, so that a texture or vertex colours show as they are. */
const PLAIN: Material = {
  name: "",
  color: WHITE,
  ambient: WHITE,
  diffuse: 1,
  specular: gray(0.2),
  shininess: 32,
  emissive: BLACK,
  reflect: 0,
  opacity: 1,
  alpha: "ignore",
  alphaCutoff: 0.5,
  ior: 1,
  doubleSided: true,
  unlit: false,
};

export function createMaterial(settings: Partial<Material> = {}): Material {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { ...PLAIN, ...Object.fromEntries(given) };
}

/** For a model with no colours of its own: a mid tone, which reads on dark and light terminals alike. */
export const CLAY: Material = createMaterial({ color: fromHex(0xdca677) });

/** For a mesh that has vertex colours but no material. */
export const VERTEX_COLORED: Material = createMaterial({ specular: gray(0.08) });
