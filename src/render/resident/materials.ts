import type { Bitmap } from "../../image/framebuffer.js";
import { mipmapsOf } from "../../image/mipmaps.js";
import { Finish, Material as MaterialRecord, Texture as TextureRecord, Wrapping } from "../../kernel/layout.js";
import type { Material, Texture } from "../../mesh/material.js";
import { asPhong } from "../../mesh/phong-terms.js";
import type { Heap } from "../heap.js";

/** Levels with a longer side than this are left out: no picture is large enough to show them. */
const LARGEST_LEVEL = 8192;
const FAINTEST_HIGHLIGHT = 2 ** -14;

interface Level {
  readonly address: number;
  readonly width: number;
  readonly height: number;
}

/** The least alpha, as a byte, that counts as opaque, all else being clear; or that alpha is kept as it is. */
type AlphaUse = number | "kept";

function alphaUseOf({ alpha, alphaCutoff, opacity }: Material): AlphaUse {
  if (alpha === "blend") return "kept";
  return alpha === "mask" && alphaCutoff > 0 ? (255 * alphaCutoff) / opacity : 0;
}

export function finishOf(material: Material): number {
  const { alpha, opacity, reflect, doubleSided, unlit } = asPhong(material);
  return (
    Finish.textured |
    (reflect > 0 ? Finish.reflective : 0) |
    (alpha === "mask" ? Finish.masked : opacity < 1 || alpha === "blend" ? Finish.translucent : 0) |
    (alpha === "ignore" ? 0 : Finish.usesAlpha) |
    (doubleSided ? 0 : Finish.singleSided) |
    (unlit ? Finish.unlit : 0)
  );
}

/** A scene's materials and their mipmapped pictures, in the kernel's memory. */
export class ResidentMaterials {
  readonly #heap: Heap;
  readonly #records = new Map<Material, number>();
  readonly #pictures = new Map<Bitmap, Map<AlphaUse, readonly Level[]>>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  addressOf(material: Material): number {
    const address = this.#records.get(material) ?? this.#upload(asPhong(material));
    this.#records.set(material, address);
    return address;
  }

  keepOnly(materials: ReadonlySet<Material>): void {
    const pictures = new Set(
      [...materials].flatMap(({ texture, emissiveTexture }) => [texture?.image, emissiveTexture?.image]),
    );
    for (const [material, address] of this.#records) {
      if (materials.has(material)) continue;
      this.#heap.free(address);
      this.#records.delete(material);
    }
    for (const [picture, versions] of this.#pictures) {
      if (pictures.has(picture)) continue;
      this.#heap.free(...[...versions.values()].flat().map(({ address }) => address));
      this.#pictures.delete(picture);
    }
  }

  /** The records of its two textures follow the material's own. */
  #upload(material: Material): number {
    const heap = this.#heap;
    const { color, opacity, ambient, diffuse, specular, shininess, emissive, reflect } = material;
    const record = heap.allocate(MaterialRecord.size + 2 * TextureRecord.size);
    heap.setFloats(record + MaterialRecord.color, [...color, opacity]);
    heap.setFloats(record + MaterialRecord.ambient, [...ambient, diffuse]);
    heap.setFloats(record + MaterialRecord.specular, [...specular, Math.max(shininess, 1e-3)]);
    heap.setFloats(record + MaterialRecord.emissive, [...emissive, reflect]);
    heap.setFloats(record + MaterialRecord.cutoff, [material.alphaCutoff, material.ior]);
    const isMatte = specular.every((level) => level === 0);
    heap.setFloats(record + MaterialRecord.highlightEdge, [isMatte ? 2 : FAINTEST_HIGHLIGHT ** (1 / shininess)]);
    heap.setInt(record + MaterialRecord.finish, finishOf(material));
    const textures = record + MaterialRecord.size;
    heap.setInt(record + MaterialRecord.texture, this.#writeTexture(material.texture, alphaUseOf(material), textures));
    heap.setInt(
      record + MaterialRecord.emissiveTexture,
      this.#writeTexture(material.emissiveTexture, 0, textures + TextureRecord.size),
    );
    return record;
  }

  #writeTexture(texture: Texture | undefined, alphaUse: AlphaUse, record: number): number {
    if (!texture) return 0;
    const heap = this.#heap;
    const { image, wrap = ["repeat", "repeat"], transform = [1, 0, 0, 0, 1, 0], nearest = false } = texture;
    const versions = this.#pictures.get(image) ?? new Map<AlphaUse, readonly Level[]>();
    const levels = versions.get(alphaUse) ?? this.#uploadPicture(image, alphaUse);
    this.#pictures.set(image, versions.set(alphaUse, levels));
    heap.setFloats(record + TextureRecord.transform, transform);
    heap.setInt(record + TextureRecord.wrapU, Wrapping[wrap[0]]);
    heap.setInt(record + TextureRecord.wrapV, Wrapping[wrap[1]]);
    heap.setInt(record + TextureRecord.nearest, nearest);
    heap.setInt(record + TextureRecord.lastLevel, levels.length - 1);
    levels.forEach(({ address, width, height }, index) => {
      heap.setInt(record + TextureRecord.levels + 16 * index, address);
      heap.setFloats(record + TextureRecord.levels + 16 * index + 4, [width, height]);
    });
    return record;
  }

  #uploadPicture(image: Bitmap, use: AlphaUse): Level[] {
    const alphas = use === "kept" ? undefined : new Uint8Array(256).map((_, alpha) => (alpha >= use ? 255 : 0));
    return mipmapsOf(image, alphas)
      .filter(({ width, height }) => Math.max(width, height) <= LARGEST_LEVEL)
      .map(({ width, height, data }) => ({ address: this.#heap.store(data), width, height }));
  }
}
