import { decode } from "saxen";
import type { LoadObserver } from "../../scene/source.js";
import type { Omissions } from "../omissions.js";
import { FormatError } from "../reader.js";
import type { ZipFolder } from "../zip/folder.js";
import { type ModelObject, ModelPart, type Reference } from "./model-part.js";
import { partKey, readXml } from "./xml.js";

const RELATIONSHIPS = "/_rels/.rels";
const USUAL_ROOT = "/3D/3dmodel.model";

/** An archive's model documents. One is read only when something that is shown needs it. */
export class ModelParts {
  /** By `partKey`, with the root first. */
  readonly parts = new Map<string, ModelPart>();
  #bytesRead = 0;
  #bytesInAll = 1;

  constructor(
    private readonly archive: ZipFolder,
    private readonly omissions: Omissions,
    private readonly observer: LoadObserver,
  ) {
    for (const [key, { uncompressedSize }] of archive.files)
      if (key.endsWith(".model")) this.#bytesInAll += uncompressedSize;
  }

  async readRoot(): Promise<ModelPart> {
    return this.#read(await this.#findRoot());
  }

  /** Ids are each part's own. */
  async resolve(from: ModelPart, { id, path, matrix }: Reference): Promise<ModelObject> {
    if (Number.isNaN(id)) throw matrix;
    const part = path ? (this.parts.get(partKey(path)) ?? (await this.#read(path))) : from;
    const object = part.objects.get(id);
    if (!object) throw new FormatError(this.archive.nameOf(part.path), `object ${id} is used, but there is none`);
    return object;
  }

  async #read(path: string): Promise<ModelPart> {
    const part = new ModelPart(path, this.omissions, (byteCount) => {
      this.#bytesRead += byteCount;
      return this.observer.progress(Math.min(1, this.#bytesRead / this.#bytesInAll));
    });
    this.parts.set(partKey(path), part);
    await readXml(this.archive, path, part);
    return part;
  }

  async #findRoot(): Promise<string> {
    const { archive } = this;
    const hasUsual = archive.find(USUAL_ROOT);
    let root: string | undefined;
    try {
      if (archive.find(RELATIONSHIPS)) {
        await readXml(archive, RELATIONSHIPS, {
          open({ attributes: { Type, Target } }): undefined {
            if (Type?.endsWith("/3dmodel") && Target) root ??= decode(Target);
          },
        });
      }
      if (root && !archive.find(root)) throw new FormatError(archive.nameOf(root), "no such file in the archive");
    } catch (error) {
      if (!(error instanceof FormatError && hasUsual)) throw error;
      this.observer.warn(error.message);
      return USUAL_ROOT;
    }
    if (root || hasUsual) return root ?? USUAL_ROOT;
    throw new FormatError(
      archive.file,
      "this zip archive holds no 3MF model; to see other models in it, name it by itself",
    );
  }
}
