import type { Bitmap } from "../../image/framebuffer.js";
import { mipmapsOf } from "../../image/mipmaps.js";
import { MaterialFlag, Material as MaterialRecord, Texture as TextureRecord, Wrapping } from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import { createMaterial, type Material, type Texture, texturesOf, VERTEX_COLORED } from "../../mesh/material.js";
import { asPhong } from "../../mesh/phong-terms.js";
import type { Heap } from "../heap.js";
import type { Steps } from "../steps.js";

/** Levels with a longer side than this are left out: no picture is large enough to show them. */
const LARGEST_LEVEL = 8192;
const FAINTEST_HIGHLIGHT = 2 ** -14;

/** Takes the place of the materials of what is coloured by a value. */
export const RAMPED: Material = createMaterial(VERTEX_COLORED);

interface Level {
  readonly pixels: number;
  readonly width: number;
  readonly height: number;
}

/** The least alpha, as a byte, that counts as opaque, all else being clear; or that alpha is kept as it is. */
type AlphaUse = number | "kept";

function alphaUseOf({ alpha, alphaCutoff, opacity }: Material): AlphaUse {
  if (alpha === "blend") return "kept";
  return alpha === "mask" && alphaCutoff > 0 ? (255 * alphaCutoff) / opacity : 0;
}

export function flagsOf(material: Material): number {
  const { alpha, opacity, reflect, doubleSided, unlit } = asPhong(material);
  return (
    MaterialFlag.textured |
    (reflect > 0 ? MaterialFlag.reflective : 0) |
    (alpha === "mask" ? MaterialFlag.masked : opacity < 1 || alpha === "blend" ? MaterialFlag.translucent : 0) |
    (alpha === "ignore" ? 0 : MaterialFlag.usesAlpha) |
    (doubleSided ? 0 : MaterialFlag.singleSided) |
    (unlit ? MaterialFlag.unlit : 0) |
    (material === RAMPED ? MaterialFlag.ramped : 0)
  );
}

/** A scene's materials and their mipmapped pictures, in the kernel's memory. */
export class ResidentMaterials {
  readonly #heap: Heap;
  readonly #records = new Map<Material, number>();
  readonly #pictures = new Map<Bitmap, Map<AlphaUse, readonly Level[]>>();
  readonly #uploaded = new WeakSet<readonly Material[]>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  addressOf(material: Material): number {
    const address = this.#records.get(material) ?? this.#upload(asPhong(material), flagsOf(material));
    this.#records.set(material, address);
    return address;
  }

  /** Uploads those with pictures, which takes time. */
  *upload(materials: readonly Material[]): Steps<void> {
    if (this.#uploaded.has(materials)) return;
    for (const material of materials) {
      if (this.#records.has(material) || !(material.texture || material.emissiveTexture)) continue;
      yield 1;
      this.addressOf(material);
    }
    this.#uploaded.add(materials);
  }

  get count(): number {
    return this.#records.size;
  }

  keepOnly(materials: ReadonlySet<Material>): void {
    const pictures = new Set([...materials].flatMap(texturesOf).map(({ image }) => image));
    for (const [material, address] of this.#records) {
      if (materials.has(material)) continue;
      this.#heap.free(address);
      this.#records.delete(material);
    }
    for (const [picture, versions] of this.#pictures) {
      if (pictures.has(picture)) continue;
      this.#heap.free(...[...versions.values()].flat().map(({ pixels }) => pixels));
      this.#pictures.delete(picture);
    }
  }

  /** The records of its two textures follow the material's own. */
  #upload(material: Material, flags: number): number {
    const { specular, shininess } = material;
    const record = this.#heap.allocate(MaterialRecord.size + 2 * TextureRecord.size);
    const textures = record + MaterialRecord.size;
    const isMatte = specular.every((level) => level === 0);
    writeRecord(this.#heap, MaterialRecord, record, {
      ...material,
      flags,
      shininess: Math.max(shininess, 1e-3),
      highlightEdge: isMatte ? 2 : FAINTEST_HIGHLIGHT ** (1 / shininess),
      texture: this.#writeTexture(material.texture, alphaUseOf(material), textures),
      emissiveTexture: this.#writeTexture(material.emissiveTexture, 0, textures + TextureRecord.size),
    });
    return record;
  }

  #writeTexture(texture: Texture | undefined, alphaUse: AlphaUse, record: number): number {
    if (!texture) return 0;
    const { image, wrap = ["repeat", "repeat"], transform = [1, 0, 0, 0, 1, 0], nearest, uvSet } = texture;
    const versions = this.#pictures.get(image) ?? new Map<AlphaUse, readonly Level[]>();
    const levels = versions.get(alphaUse) ?? this.#uploadPicture(image, alphaUse);
    this.#pictures.set(image, versions.set(alphaUse, levels));
    writeRecord(this.#heap, TextureRecord, record, {
      uRow: transform.slice(0, 3),
      vRow: transform.slice(3),
      wrapU: Wrapping[wrap[0]],
      wrapV: Wrapping[wrap[1]],
      nearest,
      uvSet,
      lastLevel: levels.length - 1,
      levels,
    });
    return record;
  }

  #uploadPicture(image: Bitmap, use: AlphaUse): Level[] {
    const alphas = use === "kept" ? undefined : new Uint8Array(256).map((_, alpha) => (alpha >= use ? 255 : 0));
    return mipmapsOf(image, alphas)
      .filter(({ width, height }) => Math.max(width, height) <= LARGEST_LEVEL)
      .map(({ width, height, data }) => ({ pixels: this.#heap.store(data), width, height }));
  }
}
