import type { Vec4 } from "../../math/vec4.js";
import { locate, slerp } from "../../scene/animation/keyframes.js";
import {
  asNumber,
  asNumbers,
  asText,
  asTexts,
  joinTimings,
  type PrimSpec,
  type SpecFields,
  TimeSamples,
  type Timing,
  type UsdNumbers,
} from "./layer.js";
import type { UsdLayer } from "./layers.js";

export interface Opinion {
  readonly spec: PrimSpec;
  readonly layer: UsdLayer;
  /** Takes a path in the spec's layer to where references have put that prim. */
  toStage(path: string): string;
  /** From the first layer of that layer's stack to the stage. */
  readonly timing: Timing;
}

const DEF = 0;
const CLASS = 2;

/** A node of the composed tree. For each value, the strongest opinion wins. */
export class Prim {
  readonly children = new Map<string, Prim>();
  readonly type: string;

  constructor(
    readonly name: string,
    readonly parent: Prim | undefined,
    readonly opinions: readonly Opinion[],
  ) {
    this.type = opinions.map(({ spec }) => asText(spec.fields.get("typeName"))).find(Boolean) ?? "";
  }

  /** A class is only a pattern for other prims, and an `over` only changes what something else defines. */
  get isPresent(): boolean {
    const specifiers = this.opinions.map(({ spec }) => spec.fields.get("specifier"));
    return specifiers[0] !== CLASS && specifiers.includes(DEF) && this.field("active") !== 0;
  }

  /** Itself and its ancestors, the nearest first. */
  get lineage(): Prim[] {
    const lineage: Prim[] = [];
    for (let prim: Prim | undefined = this; prim; prim = prim.parent) lineage.push(prim);
    return lineage;
  }

  field(name: string): unknown {
    return this.opinions.map(({ spec }) => spec.fields.get(name)).find((value) => value !== undefined);
  }

  /** The strongest opinion that gives a property any of these fields, and that property. */
  find(property: string, ...fields: string[]): [SpecFields, Opinion] | [] {
    for (const opinion of this.opinions) {
      const found = opinion.spec.properties.get(property);
      if (found && fields.some((field) => found.get(field) !== undefined)) return [found, opinion];
    }
    return [];
  }

  /** Such as a property's `interpolation`. */
  detail(property: string, field: string): unknown {
    return this.find(property, field)[0]?.get(field);
  }

  /** The times at which an attribute is sampled. */
  times(attribute: string): ArrayLike<number> {
    const [fields, opinion] = this.find(attribute, "timeSamples", "default");
    const samples = fields?.get("timeSamples");
    if (!(samples instanceof TimeSamples && opinion)) return [];
    const [offset, scale] = joinTimings(opinion.timing, opinion.layer.timing);
    return offset === 0 && scale === 1 ? samples.times : Array.from(samples.times, (time) => offset + scale * time);
  }

  /** At its first sample, unless a time is given. */
  value(attribute: string, time = -Infinity): unknown {
    const [fields, opinion] = this.find(attribute, "timeSamples", "default");
    const samples = fields?.get("timeSamples");
    if (!(samples instanceof TimeSamples && opinion) || samples.times.length === 0)
      return fields?.get("default") ?? undefined;
    const [offset, scale] = joinTimings(opinion.timing, opinion.layer.timing);
    return sampled(samples, (time - offset) / scale, asText(this.detail(attribute, "typeName")) ?? "") ?? undefined;
  }

  numbers(attribute: string, time?: number): UsdNumbers {
    return asNumbers(this.value(attribute, time));
  }

  number(attribute: string): number | undefined {
    return asNumber(this.value(attribute));
  }

  text(attribute: string, time?: number): string | undefined {
    return asText(this.value(attribute, time));
  }

  texts(attribute: string): string[] {
    return asTexts(this.value(attribute));
  }

  /** What a relationship names, or an attribute is connected to. A prim is undefined if it is missing. */
  targets(property: string): { prim: Prim | undefined; property: string }[] {
    const [fields, opinion] = this.find(property, "targetPaths", "connectionPaths");
    return asTexts(fields?.get("targetPaths") ?? fields?.get("connectionPaths")).map((given) => {
      const [path, property = ""] = (opinion as Opinion).toStage(given).split(".");
      const names = path.split("/").filter(Boolean);
      return { prim: names.reduce((prim, name) => prim?.children.get(name), this.lineage.at(-1)), property };
    });
  }

  /** The target of a relationship that descendants inherit. */
  inheritedTarget(relationship: string): Prim | undefined {
    return this.lineage.flatMap((prim) => prim.targets(relationship)).at(0)?.prim;
  }
}

/** Floats are blended between two samples, and anything else is held. */
function sampled({ times, valueAt }: TimeSamples, time: number, type: string): unknown {
  const { key, fraction } = locate({ times, interpolation: "linear" }, time);
  const held = valueAt(key);
  if (!(fraction > 0) || /^(u?int|bool)/.test(type)) return held;
  const [from, to] = [asNumbers(held), asNumbers(valueAt(key + 1))];
  if (from.length === 0 || from.length !== to.length) return held;
  const blended = new Float64Array(from.length);
  if (type.startsWith("quat")) {
    for (let at = 0; 4 * at + 3 < from.length; at++) {
      blended.set(slerp(quaternionAt(from, at), quaternionAt(to, at), fraction), 4 * at);
    }
  } else for (let at = 0; at < from.length; at++) blended[at] = from[at] + fraction * (to[at] - from[at]);
  return typeof held === "number" ? blended[0] : blended;
}

/** One that is missing turns nothing. */
export function quaternionAt(numbers: UsdNumbers, index: number): Vec4 {
  const [x = 0, y = 0, z = 0, w = 1] = numbers.subarray(4 * index, 4 * index + 4);
  return [x, y, z, w];
}
