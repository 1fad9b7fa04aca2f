// Composition: gathers, for each prim, the specs that have opinions about it. They come in USD's order of strength: the
// prim's own, and then those that it inherits, selects as variants, references, loads as payloads and specializes.

import type { LoadObserver } from "../../scene/source.js";
import { checkLimit, LIMITS, overLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { NODES_A_STEP } from "../tree.js";
import { asText, CompositionArc, joinTimings, ON_TIME, type PrimSpec, type Timing } from "./layer.js";
import { type LayerStack, type Layers, timingOfArc, type UsdLayer } from "./layers.js";
import { type Opinion, Prim } from "./prim.js";

/** The specs at one path in one stack of layers. */
interface Site {
  readonly stack: LayerStack;
  readonly path: string;
  readonly specs: readonly { readonly spec: PrimSpec; readonly layer: UsdLayer }[];
  readonly toStage: Opinion["toStage"];
  /** From the first layer of its stack to the stage. */
  readonly timing: Timing;
}

/** The sites by way of which another was reached, the last first. */
type Trail = readonly Site[];

const topOf = (stack: LayerStack): Site => ({
  stack,
  path: "",
  specs: stack.map((layer) => ({ spec: layer.root, layer })),
  toStage: (path) => path,
  timing: ON_TIME,
});

function childSite(site: Site, name: string): Site[] {
  const within = site.specs.flatMap(({ spec, layer }) => {
    const child = spec.children.get(name);
    return child ? { spec: child, layer } : [];
  });
  return within.length > 0 ? [{ ...site, path: `${site.path}/${name}`, specs: within }] : [];
}

/** The weakest spec's come first. A prim that is not active has none. */
function childNames(specs: readonly PrimSpec[]): Set<string> {
  const isActive = specs.map(({ fields }) => fields.get("active")).find((value) => value !== undefined) !== 0;
  return new Set(isActive ? specs.toReversed().flatMap(({ children }) => [...children.keys()]) : []);
}

export class Composer {
  #sites = 0;

  constructor(
    private readonly file: InputFile,
    private readonly layers: Layers,
    private readonly observer: LoadObserver,
  ) {}

  async compose(stack: LayerStack): Promise<Prim> {
    await this.#sizeOf([topOf(stack)], new Map(), 0);
    this.#sites = 0;
    return this.#primOf("", undefined, [topOf(stack)]);
  }

  /** Checks the limits before anything is built. Prims with the same specs are counted once, however often they are used. */
  async #sizeOf(sites: readonly Site[], known: Map<string, number>, depth: number): Promise<number> {
    checkLimit(this.file, "levels of nesting", depth);
    const specs = sites.flatMap((site) => site.specs.map(({ spec }) => spec));
    const key = specs.map(({ id }) => id).join();
    if (known.has(key)) return known.get(key) as number;
    let size = 1;
    for (const child of childNames(specs))
      size += await this.#sizeOf(await this.#within(sites, child), known, depth + 1);
    if (size > LIMITS.nodes) throw new FormatError(this.file, overLimit("nodes"));
    known.set(key, size);
    return size;
  }

  async #primOf(name: string, parent: Prim | undefined, sites: readonly Site[]): Promise<Prim> {
    const opinions = sites.flatMap(({ specs, toStage, timing }) =>
      specs.map(({ spec, layer }) => ({ spec, layer, toStage, timing })),
    );
    const prim = new Prim(name, parent, opinions);
    if (prim.field("clips") !== undefined) this.layers.unread.add("the animation in its value clips");
    for (const child of childNames(opinions.map(({ spec }) => spec))) {
      prim.children.set(child, await this.#primOf(child, prim, await this.#within(sites, child)));
    }
    return prim;
  }

  async #within(sites: readonly Site[], name: string, trail: Trail = []): Promise<Site[]> {
    const found: Site[] = [];
    for (const site of sites.flatMap((parent) => childSite(parent, name))) await this.#add(site, found, trail);
    return found;
  }

  /** Adds a site, and then all that it leads to. */
  async #add(site: Site, found: Site[], before: Trail): Promise<void> {
    if (++this.#sites > LIMITS.nodes) throw new FormatError(this.file, overLimit("nodes"));
    if (this.#sites % NODES_A_STEP === 0) await this.observer.progress(0);
    const trail = [site, ...before];
    checkLimit(this.file, "levels of nesting", trail.length);
    found.push(site);
    const follow = async (field: string): Promise<void> => {
      for (const { spec, layer } of site.specs) {
        for (const item of [spec.fields.get(field) ?? []].flat()) {
          if (item instanceof CompositionArc || typeof item === "string") await this.#follow(item, layer, found, trail);
        }
      }
    };
    await follow("inheritPaths");
    for (const variant of selectedVariants(site, found)) await this.#add(variant, found, trail);
    for (const field of ["references", "payload", "specializes"]) await follow(field);
  }

  /** A bare path names a class, which need not exist. */
  async #follow(arc: CompositionArc | string, layer: UsdLayer, found: Site[], trail: Trail): Promise<void> {
    const [from] = trail;
    const { asset, path: named, timing: stated } = typeof arc === "string" ? new CompositionArc("", arc) : arc;
    const stack = asset ? await this.layers.referenced(asset, layer) : from.stack;
    if (stack.length === 0) return;
    const [{ root }] = stack;
    const names = (named || (asText(root.fields.get("defaultPrim")) ?? [...root.children.keys()][0] ?? ""))
      .split("/")
      .filter(Boolean);
    const path = `/${names.join("/")}`;
    if (trail.some((site) => site.stack[0].root === root && `${site.path}/`.startsWith(`${path}/`))) {
      return void this.layers.unread.add(`the reference by which ${quote(path)} contains itself`);
    }
    let parents = [topOf(stack)];
    for (const name of names.slice(0, -1)) parents = await this.#within(parents, name, trail);
    const targets = parents.flatMap((parent) => childSite(parent, names.at(-1) ?? ""));
    if (targets.length === 0 && typeof arc !== "string") {
      this.layers.unread.add(`${quote(path)}, which is not in ${stack[0].file.name}`);
    }
    for (const target of targets) {
      const toStage = (given: string): string => {
        const inner = target.toStage(given);
        const isWithin = inner.startsWith(path) && /^([/.]|$)/.test(inner.slice(path.length));
        return from.toStage(isWithin ? from.path + inner.slice(path.length) : inner);
      };
      // Within one stack, each layer has its own timing already.
      const timing = joinTimings(from.timing, asset ? timingOfArc(layer, stated, stack[0]) : stated, target.timing);
      await this.#add({ ...target, toStage, timing }, found, trail);
    }
  }
}

/** Of each set, the variant that the strongest site so far selects. */
function selectedVariants(site: Site, found: readonly Site[]): Site[] {
  const sets = new Set(site.specs.flatMap(({ spec }) => [...spec.variants.keys()].map((key) => key.split("=")[0])));
  return [...sets].flatMap((set) => {
    const selections = found.flatMap(({ specs }) => specs.map(({ spec }) => spec.fields.get("variantSelection")));
    const selected = selections.find((each): each is Map<string, string> => each instanceof Map && each.has(set));
    const specs = site.specs.flatMap(({ spec, layer }) => {
      const variant = spec.variants.get(`${set}=${selected?.get(set)}`);
      return variant ? { spec: variant, layer } : [];
    });
    return specs.length > 0 ? { ...site, specs } : [];
  });
}
