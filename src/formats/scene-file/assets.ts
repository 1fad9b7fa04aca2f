import type { Bitmap } from "../../image/framebuffer.js";
import { TextureBudget } from "../../image/texture-budget.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { checkLimit } from "../limits.js";
import { FormatError, type Includer, type InputFile } from "../reader.js";
import { Textures } from "../textures.js";
import { drawPattern } from "./patterns.js";
import type { ObjectDefinition } from "./schema.js";

/** What a scene file names, by the names that it uses. */
export interface Assets {
  readonly models: ReadonlyMap<string, Scene>;
  /** Undefined for a picture that could not be opened. */
  readonly images: ReadonlyMap<string, Bitmap | undefined>;
}

export async function openAssets(
  file: InputFile,
  objects: ObjectDefinition[],
  outer: LoadObserver,
  readModel: Includer,
): Promise<Assets> {
  const observer = { ...stage(outer, 0, 1), textureBudget: outer.textureBudget ?? new TextureBudget() };
  const placed = new Map<string, { place: string; copies: number }>();
  const pictures = new Set<string>();
  let count = 0;
  const visit = (list: ObjectDefinition[], place: string): void => {
    for (const [index, { model, material, children }] of list.entries()) {
      if (model) {
        const { copies = 0, place: first = `${place}[${index}].model` } = placed.get(model) ?? {};
        placed.set(model, { place: first, copies: copies + 1 });
      } else count++;
      if (material?.texture) pictures.add(material.texture);
      if (children) visit(children, `${place}[${index}].children`);
    }
  };
  visit(objects, "objects");
  const patterns = new Map([...pictures].map((name) => [name, drawPattern(name)]));
  for (const path of [...placed.keys(), ...pictures]) if (!patterns.get(path)) file.mention(path);

  const models = new Map<string, Scene>();
  for (const [path, { place, copies }] of placed) {
    const step = stage(observer, models.size / placed.size, (models.size + 1) / placed.size);
    const model = await readModel(path, step).catch((error) => {
      throw error instanceof FormatError ? new FormatError(file, `${place}: ${error.message}`) : error;
    });
    models.set(path, model);
    count += copies * model.objects.length;
    checkLimit(file, "objects in a scene file", count);
  }

  const images = new Map<string, Bitmap | undefined>();
  const textures = new Textures(file, observer);
  for (const [name, pattern] of patterns) images.set(name, pattern ?? (await textures.load(name, file, "coverage")));
  return { models, images };
}
