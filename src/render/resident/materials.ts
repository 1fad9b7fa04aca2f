import { BYTE_TO_LINEAR, type Color, luminance, WHITE } from "../../image/color.js";
import {
  Lobe,
  MaterialFlag,
  Material as MaterialRecord,
  MIRROR_ROUGHNESS,
  Texture as TextureRecord,
  Wrapping,
} from "../../kernel/layout.js";
import { writeRecord } from "../../kernel/write.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import {
  createMaterial,
  type Material,
  TEXTURE_SLOT_NAMES,
  TEXTURE_SLOTS,
  type Texture,
  type TextureSlot,
  VERTEX_COLORED,
} from "../../mesh/material.js";
import { asPhong } from "../../mesh/phong-terms.js";
import { asPhysical } from "../../mesh/physical-terms.js";
import type { Steps } from "../../threads/steps.js";
import type { Heap } from "../heap.js";
import type { PictureUse, ResidentPictures } from "./pictures.js";

const FAINTEST_HIGHLIGHT = 2 ** -14;
const PHONG_SLOTS: readonly TextureSlot[] = ["texture", "emissiveTexture"];
/** A texture that averages to black may still have a bright texel, which a path has to be able to find. */
const FAINTEST_GLOW = 1e-3;
const ROUGHEST_MIRROR = 0.3;
/** Paint and plastic reflect 4%, which is not worth a ray. */
const FAINTEST_MIRROR = 0.05;

/** Takes the place of the materials of what is coloured by a value. */
export const RAMPED: Material = createMaterial(VERTEX_COLORED);

export interface MaterialEntry {
  readonly address: number;
  /** `MaterialFlag` bits. */
  readonly flags: number;
}

function pictureUseOf({ alpha, alphaCutoff, opacity }: Material, slot: TextureSlot): PictureUse {
  if (slot !== "texture") return TEXTURE_SLOTS[slot];
  if (alpha === "blend") return "coverage";
  return alpha === "mask" && alphaCutoff > 0 ? (255 * alphaCutoff) / opacity : 0;
}

function flagsOf({ alpha, opacity, reflect, doubleSided, unlit }: Material): number {
  return (
    MaterialFlag.textured |
    (reflect > 0 ? MaterialFlag.reflective : 0) |
    (alpha === "mask" ? MaterialFlag.masked : opacity < 1 || alpha === "blend" ? MaterialFlag.translucent : 0) |
    (alpha === "ignore" ? 0 : MaterialFlag.usesAlpha) |
    (doubleSided ? 0 : MaterialFlag.singleSided) |
    (unlit ? MaterialFlag.unlit : 0)
  );
}

/** Objects that share one material each have a list of their own. */
const keyOf = (materials: readonly Material[]): object => (materials.length === 1 ? materials[0] : materials);

/** A scene's materials in the kernel's memory, in the terms of one lighting model. */
export class ResidentMaterials {
  readonly #heap: Heap;
  readonly #pictures: ResidentPictures;
  readonly #model: Material["model"];
  readonly #entries = new Map<Material, MaterialEntry>();
  readonly #uploaded = new WeakSet<object>();

  constructor(heap: Heap, pictures: ResidentPictures, model: Material["model"]) {
    this.#heap = heap;
    this.#pictures = pictures;
    this.#model = model;
  }

  get count(): number {
    return this.#entries.size;
  }

  entryOf(material: Material): MaterialEntry {
    return getOrMake(this.#entries, material, () => this.#store(material));
  }

  has(materials: readonly Material[]): boolean {
    return this.#uploaded.has(keyOf(materials));
  }

  /** Uploads their pictures, which takes time. */
  *upload(materials: readonly Material[]): Steps<void> {
    for (const material of materials) {
      for (const [slot, { image }] of this.#entries.has(material) ? [] : this.#texturesOf(material)) {
        if (this.#pictures.has(image, pictureUseOf(material, slot))) continue;
        yield 1;
        this.#pictures.levelsOf(image, pictureUseOf(material, slot));
      }
    }
    this.#uploaded.add(keyOf(materials));
  }

  keepOnly(materials: ReadonlySet<Material>): void {
    for (const [material, { address }] of this.#entries) {
      if (materials.has(material)) continue;
      this.#heap.free(address);
      this.#entries.delete(material);
    }
  }

  #texturesOf(material: Material): [TextureSlot, Texture][] {
    const slots = this.#model === "phong" ? PHONG_SLOTS : TEXTURE_SLOT_NAMES;
    return slots.filter((slot) => material[slot]).map((slot) => [slot, material[slot] as Texture]);
  }

  /** The records of its textures follow the material's own. */
  #store(authored: Material): MaterialEntry {
    const material = this.#model === "phong" ? asPhong(authored) : asPhysical(authored);
    const textures = this.#texturesOf(material);
    const address = this.#heap.allocate(MaterialRecord.size + textures.length * TextureRecord.size);
    const slots = Object.fromEntries(TEXTURE_SLOT_NAMES.map((slot) => [slot, 0])) as Record<TextureSlot, number>;
    textures.forEach(([slot, texture], index) => {
      // Slots that hold the same texture get the same record, so that the kernel looks it up once.
      const first = textures.findIndex(
        ([other, same]) => same === texture && pictureUseOf(material, other) === pictureUseOf(material, slot),
      );
      slots[slot] = address + MaterialRecord.size + first * TextureRecord.size;
      if (first === index) this.#writeTexture(texture, pictureUseOf(material, slot), slots[slot]);
    });
    const terms = this.#model === "phong" ? phongValues(material) : this.#physicalValues(material);
    const flags = terms.flags | (authored === RAMPED ? MaterialFlag.ramped : 0);
    writeRecord(this.#heap, MaterialRecord, address, { ...material, ...slots, ...terms, flags });
    return { address, flags };
  }

  #physicalValues(material: Material) {
    const {
      metallic = 1,
      roughness = 1,
      specularGlossiness: glossy,
      specularWeight,
      specularTint,
      emissive,
    } = material;
    const { ior, transmission, thickness, clearcoat, sheen, attenuationColor, attenuationDistance, unlit } = material;
    const { iridescence, anisotropy, anisotropyRotation, dispersion } = material;
    // glTF writes an infinite index as 0.
    const index = Math.max(1.001, ior || 1e3);
    // Abbe's number is (index - 1) over the spread from red to blue, and this is half of that spread.
    const iorSpread = transmission > 0 && thickness > 0 ? (index - 1) * Math.min(0.99, dispersion / 40) : 0;
    const texel = this.#meanColor(material.emissiveTexture);
    const meanEmission: Color = [emissive[0] * texel[0], emissive[1] * texel[1], emissive[2] * texel[2]];
    const glow = unlit ? 0 : Math.max(luminance(meanEmission), FAINTEST_GLOW * luminance(emissive));
    const reflects = glossy || metallic > 0 || specularWeight > 0 || transmission > 0 || iridescence > 0;
    const blur = transmission > 0 || anisotropy > 0 ? 1 : glossy ? 1 - glossy.glossiness : roughness;
    const shine = glossy ? luminance(glossy.specular) : metallic;
    const isEven = !unlit && !material.normalTexture && !material.specularGlossinessTexture;
    const isPolished = isEven && blur <= MIRROR_ROUGHNESS && shine > FAINTEST_MIRROR;
    // The inside of a volume has to be met from behind.
    const doubleSided = material.doubleSided || (transmission > 0 && thickness > 0);
    return {
      flags:
        flagsOf({ ...material, doubleSided, reflect: isPolished ? 1 : 0 }) |
        (glow > 0 ? MaterialFlag.glows : 0) |
        (iorSpread > 0 ? MaterialFlag.dispersive : 0) |
        (transmission > 0 ? MaterialFlag.transmissive : 0),
      lobes:
        (reflects ? Lobe.specular : 0) |
        (blur <= ROUGHEST_MIRROR && shine > 0.2 ? Lobe.mirror : 0) |
        (iridescence > 0 ? Lobe.iridescent : 0) |
        (anisotropy > 0 && reflects ? Lobe.anisotropic : 0) |
        (clearcoat > 0 ? Lobe.clearcoat : 0) |
        (luminance(sheen) > 0 ? Lobe.sheen : 0) |
        (transmission > 0 ? Lobe.transmission : 0),
      metallic,
      roughness,
      ior: index,
      iorSpread,
      grainCosine: Math.cos(anisotropyRotation),
      grainSine: Math.sin(anisotropyRotation),
      isGlossy: glossy !== undefined,
      glossiness: glossy?.glossiness,
      f0: glossy?.specular ?? vec3.scale(specularTint, ((ior - 1) / (ior + 1)) ** 2),
      absorption: attenuationColor.map((level) => -Math.log2(Math.max(1e-6, level)) / attenuationDistance),
      meanEmission,
      glow,
    };
  }

  #meanColor(texture: Texture | undefined): Color {
    if (!texture) return WHITE;
    const [{ pixels }] = this.#pictures.levelsOf(texture.image, "color").slice(-1);
    const { bytes } = this.#heap;
    return [BYTE_TO_LINEAR[bytes[pixels]], BYTE_TO_LINEAR[bytes[pixels + 1]], BYTE_TO_LINEAR[bytes[pixels + 2]]];
  }

  #writeTexture(texture: Texture, use: PictureUse, record: number): void {
    const {
      image,
      wrap = ["repeat", "repeat"],
      transform = [1, 0, 0, 0, 1, 0],
      nearest,
      uvSet,
      strength = 1,
    } = texture;
    const levels = this.#pictures.levelsOf(image, use);
    writeRecord(this.#heap, TextureRecord, record, {
      uRow: transform.slice(0, 3),
      vRow: transform.slice(3),
      wrapU: Wrapping[wrap[0]],
      wrapV: Wrapping[wrap[1]],
      nearest,
      uvSet,
      strength,
      isData: use === "data",
      lastLevel: levels.length - 1,
      levels,
    });
  }
}

function phongValues(material: Material) {
  const { specular, shininess } = material;
  return {
    flags: flagsOf(material),
    shininess: Math.max(shininess, 1e-3),
    highlightEdge: specular.every((level) => level === 0) ? 2 : FAINTEST_HIGHLIGHT ** (1 / shininess),
  };
}
