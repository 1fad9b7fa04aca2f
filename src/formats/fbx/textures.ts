import type { Averaging } from "../../image/mipmaps.js";
import { toRadians } from "../../math/angle.js";
import type { Texture, Wrap } from "../../mesh/material.js";
import type { LoadObserver } from "../../scene/source.js";
import { uvTransform } from "../classic-material.js";
import type { FileBytes, InputFile } from "../reader.js";
import { Textures } from "../textures.js";
import { childOf } from "../tree.js";
import type { FbxDocument, FbxObject } from "./document.js";
import { textIn } from "./records.js";

/** Layers and shading nodes are followed this far, to the picture behind them. */
const MOST_LINKS = 8;

export const isTexture = ({ type }: FbxObject): boolean => type === "Texture" || type === "LayeredTexture";

/** The paths that a Texture or a Video names, the relative one first. */
function pathsOf({ record }: FbxObject): string[] {
  return ["RelativeFilename", "FileName", "Filename"].map((name) => textIn(record, name)).filter(Boolean);
}

/** Finds the picture of each texture, in the file or beside it. */
export class FbxTextures {
  readonly #textures: Textures;
  /** For each Texture that has a picture, its paths. */
  readonly #paths = new Map<FbxObject, string[]>();
  readonly #pictured = new Map<FbxObject, FbxObject | undefined>();

  constructor(document: FbxDocument, observer: LoadObserver) {
    const { file } = document;
    // Of several Videos that name one picture, only one holds it.
    const embedded = new Map<string, FileBytes>();
    const videoPaths = new Map<FbxObject, string[]>();
    for (const video of document.all("Video")) {
      const pieces = childOf(video.record, "Content")?.values.filter((value) => Buffer.isBuffer(value)) ?? [];
      const bytes = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
      const paths = pathsOf(video);
      for (const path of paths) file.mention(path);
      if (bytes.length > 0 && paths.length === 0) paths.push(`${video.name} (${embedded.size + 1})`);
      for (const path of bytes.length > 0 ? paths : []) embedded.set(path, { name: paths[0], bytes });
      videoPaths.set(video, paths);
    }
    const alternatives = new Map<string, string[]>();
    for (const texture of document.all("Texture")) {
      const own = pathsOf(texture);
      for (const path of own) file.mention(path);
      const paths = [...new Set([...own, ...(videoPaths.get(texture.sources("Video")[0]) ?? [])])];
      if (paths.length === 0) continue;
      this.#paths.set(texture, paths);
      alternatives.set(paths[0], paths);
    }
    const openNeighbor = async (reference: string): Promise<FileBytes> => {
      const paths = alternatives.get(reference) ?? [];
      const held = paths.map((path) => embedded.get(path)).find(Boolean);
      if (held) return held;
      const orElse = (opening: Promise<InputFile>, path: string) =>
        opening.catch((error) => file.openNeighbor(path).catch(() => Promise.reject(error)));
      return paths.slice(1).reduce(orElse, file.openNeighbor(reference));
    };
    this.#textures = new Textures({ ...file, openNeighbor }, observer);
  }

  /** The texture itself if it has a picture, or else the first behind it that does, as the base of a layered one. */
  withPicture(texture: FbxObject, links = 0): FbxObject | undefined {
    if (this.#paths.has(texture)) return texture;
    if (this.#pictured.has(texture) || links > MOST_LINKS) return this.#pictured.get(texture);
    this.#pictured.set(texture, undefined);
    const behind = texture.incoming.map(({ source }) => isTexture(source) && this.withPicture(source, links + 1));
    this.#pictured.set(texture, behind.find(Boolean) || undefined);
    return this.#pictured.get(texture);
  }

  /** Undefined, after one warning, if the picture is missing or broken. */
  async load(texture: FbxObject, averaging: Averaging): Promise<Texture | undefined> {
    const [path] = this.#paths.get(texture) ?? [];
    const image = await this.#textures.load(path, undefined, averaging);
    const { properties } = texture;
    const wrap = (name: string): Wrap => (properties.number(name) === 1 ? "clamp" : "repeat");
    const turn = toRadians(properties.vector("Rotation")[2]);
    const transform = uvTransform(properties.vector("Scaling", [1, 1, 1]), properties.vector("Translation"), turn);
    return image && { image, wrap: [wrap("WrapModeU"), wrap("WrapModeV")], transform };
  }
}
