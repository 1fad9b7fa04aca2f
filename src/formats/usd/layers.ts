// Opens the files of an asset: the first, and those that it names, whether beside it or in the same USDZ package.

import { posix } from "node:path";
import { getOrMake } from "../../memo/get-or-make.js";
import type { LoadObserver } from "../../scene/source.js";
import { runSteps, stage } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { checkLimit } from "../limits.js";
import { asFault, FormatError, type InputFile } from "../reader.js";
import { readUsdBinary } from "./binary.js";
import { CompositionArc, joinTimings, ON_TIME, type PrimSpec, rateOf, type Timing } from "./layer.js";
import { readUsdText } from "./text.js";

export interface UsdLayer {
  /** The paths in the layer are relative to this. */
  readonly file: InputFile;
  readonly root: PrimSpec;
  /** To the first layer of its stack. */
  readonly timing: Timing;
}

/** A layer and its sublayers, the strongest first. */
export type LayerStack = readonly UsdLayer[];

export class Layers {
  /** What the asset has and the picture will lack, each worded to follow "shown without". */
  readonly unread = new Set<string>();
  readonly #byFile = new Map<string, Promise<UsdLayer>>();
  readonly #byReference = new Map<string, Promise<LayerStack>>();

  constructor(private readonly observer: LoadObserver) {}

  async stackOf(file: InputFile): Promise<LayerStack> {
    const stack = new Map<PrimSpec, UsdLayer>();
    const add = async (layer: UsdLayer): Promise<void> => {
      stack.set(layer.root, layer);
      for (const { asset, timing } of sublayersOf(layer.root)) {
        const under = await this.#named(asset, layer);
        if (under && !stack.has(under.root)) await add({ ...under, timing: timingOfArc(layer, timing, under) });
      }
    };
    await add(await this.#layerOf(file, this.observer));
    return [...stack.values()];
  }

  /** Empty if the file cannot be read. */
  async referenced(asset: string, from: UsdLayer): Promise<LayerStack> {
    const key = `${from.file.name}\0${asset}`;
    return getOrMake(this.#byReference, key, async () => {
      const layer = await this.#named(asset, from);
      return layer ? this.stackOf(layer.file) : [];
    });
  }

  async #named(asset: string, from: UsdLayer): Promise<UsdLayer | undefined> {
    from.file.mention(asset);
    const lost = (error: Error) => void this.unread.add(`the layer ${error.message}`);
    const file = await from.file.openNeighbor(asset).catch(lost);
    if (!file) return undefined;
    checkLimit(from.file, "USD layers", this.#byFile.size);
    return this.#layerOf(file, stage(this.observer, 1, 1)).catch((error) => lost(asFault(error)));
  }

  async #layerOf(file: InputFile, observer: LoadObserver): Promise<UsdLayer> {
    return getOrMake(this.#byFile, file.name, () => readLayer(file, observer));
  }
}

/** From the times of a layer that `from` names to those of the first layer in `from`'s stack. */
export const timingOfArc = (from: UsdLayer, stated: Timing, to: UsdLayer): Timing =>
  joinTimings(from.timing, stated, [0, rateOf(from.root) / rateOf(to.root)]);

/** The binary form keeps their paths and their timings in two lists. */
function sublayersOf({ fields }: PrimSpec): CompositionArc[] {
  const timings = [fields.get("subLayerOffsets")].flat().filter(Array.isArray) as unknown as Timing[];
  return [fields.get("subLayers") ?? []]
    .flat()
    .map((item, at) => (item instanceof CompositionArc ? item : new CompositionArc(String(item), "", timings[at])));
}

async function readLayer(given: InputFile, observer: LoadObserver): Promise<UsdLayer> {
  const startOf = ({ bytes }: InputFile) => bufferOf(bytes).toString("utf8", 0, 16);
  const file = startOf(given).startsWith("PK") ? await firstLayerIn(given) : given;
  const read = startOf(file).startsWith("PXR-USDC") ? readUsdBinary : /^\s*#usda/.test(startOf(file)) && readUsdText;
  if (!read) throw new FormatError(file, "not a USD file");
  return { file, timing: ON_TIME, root: (await runSteps(read(file), observer.progress)) as PrimSpec };
}

/** A package is a ZIP archive. Its files can name only one another. */
async function firstLayerIn(archive: InputFile): Promise<InputFile> {
  const folder = await (await import("../zip/folder.js")).ZipFolder.open(archive);
  const open = async (path: string, called?: string): Promise<InputFile> => ({
    ...folder.nameOf(path),
    bytes: await folder.read(path, called),
    mention() {},
    openNeighbor(reference) {
      const named = reference.replaceAll("\\", "/");
      const places = [posix.dirname(path), ""].map((start) => posix.join("/", start, named).slice(1));
      return open(places.find((place) => folder.files.has(place)) ?? places[0], reference);
    },
  });
  const first = [...folder.files.keys()].find((path) => /\.usd[ac]?$/i.test(path));
  if (!first) throw new FormatError(archive, "the package has no USD file");
  return open(first);
}
