// A clip is a stack of layers. A layer has curve nodes, and each of those drives one property with up to three curves.

import { saturate } from "../../image/color.js";
import { toDegrees } from "../../math/angle.js";
import { matrixToEuler } from "../../math/euler.js";
import * as mat4 from "../../math/mat4.js";
import type { Vec3 } from "../../math/vec3.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import { quaternionOf } from "../../scene/animation/dual-quaternion.js";
import { slerp } from "../../scene/animation/keyframes.js";
import type { LoadObserver } from "../../scene/source.js";
import { FARTHEST } from "../limits.js";
import { childOf } from "../tree.js";
import { Curve } from "./curves.js";
import type { FbxDocument, FbxObject } from "./document.js";
import { type Sampler, turnOf } from "./nodes.js";
import { numberIn } from "./records.js";

export interface FbxClip {
  readonly name: string;
  readonly duration: number;
  /** The objects that it drives. */
  readonly driven: readonly FbxObject[];
  at(seconds: number): Sampler;
}

/** One layer's say in one property. */
interface Track {
  readonly layer: FbxObject;
  readonly isBase: boolean;
  /** For x, y and z: a curve, a fixed value, or nothing. */
  readonly parts: readonly (Curve | number | undefined)[];
}

/** By the value of `BlendMode`. */
enum Blend {
  add,
  replace,
  mix,
}

const MOVING =
  /^(Lcl (Translation|Rotation|Scaling)|(Pre|Post)Rotation|(Rotation|Scaling)(Pivot|Offset)|DeformPercent)$/;

/** A clip that moves none of the `shown` objects is left out. */
export async function readFbxClips(
  document: FbxDocument,
  shown: ReadonlySet<FbxObject>,
  { progress }: LoadObserver,
): Promise<FbxClip[]> {
  const ticksASecond = ticksASecondIn(document);
  const curves = new Map<FbxObject, ReturnType<typeof Curve.from>>();
  const curveOf = (object: FbxObject, stack: FbxObject): Curve | undefined => {
    const curve = getOrMake(curves, object, () => Curve.from(object.record, ticksASecond));
    if (curve !== "damaged") return curve;
    document.omit("values", "clip", stack.name, "a curve's keys are out of order or not finite");
    return undefined;
  };
  const partsOf = (curveNode: FbxObject, stack: FbxObject): Track["parts"] => {
    const single = [...curveNode.properties.own.keys(), ...curveNode.incoming.map(({ property }) => property)].find(
      (name) => /^d\|../.test(name),
    );
    return (single ? [single] : ["d|X", "d|Y", "d|Z"]).map((name) => {
      const source = curveNode.incoming.find(({ property }) => property === name)?.source;
      const fixed = curveNode.properties.own.has(name) ? curveNode.properties.number(name) : undefined;
      return (source && curveOf(source, stack)) ?? fixed;
    });
  };

  const clips: FbxClip[] = [];
  const stacks = document.all("AnimationStack");
  for (const [index, stack] of stacks.entries()) {
    const tracks = new Map<FbxObject, Map<string, Track[]>>();
    const moving: Curve[] = [];
    const layers = stack.children("AnimationLayer").filter(({ properties }) => properties.number("Mute") === 0);
    for (const layer of layers) {
      for (const curveNode of layer.children("AnimationCurveNode")) {
        await progress(index / stacks.length);
        const track = { layer, isBase: layer === layers[0], parts: partsOf(curveNode, stack) };
        for (const { target, property } of curveNode.outgoing) {
          const isMoving = shown.has(target) && MOVING.test(property);
          if (!isMoving && !(target === layer && property === "Weight")) continue;
          const byProperty = getOrMake(tracks, target, () => new Map<string, Track[]>());
          getOrMake(byProperty, property, () => []).push(track);
          moving.push(...track.parts.filter((part) => part instanceof Curve));
        }
      }
    }
    if (moving.length === 0) continue;
    const [start, end] = rangeOf(stack, moving, ticksASecond);
    clips.push({
      name: stack.name || `animation ${index + 1}`,
      duration: end - start,
      driven: [...tracks.keys()],
      at: (seconds) => samplerOf(tracks, start + seconds),
    });
  }
  return clips;
}

function ticksASecondIn({ header }: FbxDocument): number {
  const definition = numberIn(childOf(header, "OtherFlags"), "TCDefinition");
  // Libraries since 2019 can count in coarser ticks. 127 stands for the old ones.
  const isStated = numberIn(header, "FBXHeaderVersion") >= 1004 && !Number.isNaN(definition);
  return isStated && definition !== 127 ? 141_120_000 : 46_186_158_000;
}

/** The stack's own range of seconds, less any time at its end when nothing moves. Without one, that of its keys. */
function rangeOf({ properties }: FbxObject, curves: readonly Curve[], ticksASecond: number): [number, number] {
  const [start, stop] = ["LocalStart", "LocalStop"].map((name) => properties.number(name) / ticksASecond);
  const lastKey = curves.reduce((latest, { end }) => Math.max(latest, end), -Infinity);
  if (stop <= start) return [curves.reduce((earliest, curve) => Math.min(earliest, curve.start), Infinity), lastKey];
  return [start, curves.some(({ goesOn }) => goesOn) ? stop : Math.max(start, Math.min(stop, lastKey))];
}

function samplerOf(tracks: ReadonlyMap<FbxObject, ReadonlyMap<string, readonly Track[]>>, seconds: number): Sampler {
  const valueIn = ({ parts }: Track, otherwise: Vec3): Vec3 => {
    const part = (axis: number): number => {
      const given = parts[axis];
      return given instanceof Curve ? given.at(seconds) : (given ?? otherwise[axis]);
    };
    return [part(0), part(1), part(2)];
  };
  const weightOf = (layer: FbxObject): number => {
    const [track, atRest] = [tracks.get(layer)?.get("Weight")?.[0], layer.properties.number("Weight", 100)];
    return saturate((track ? valueIn(track, [atRest, 0, 0])[0] : atRest) / 100);
  };
  return (object, property, atRest) => {
    let value = atRest;
    for (const track of tracks.get(object)?.get(property) ?? []) {
      const { layer, isBase } = track;
      const mode = isBase ? Blend.replace : layer.properties.number("BlendMode");
      const neutral: Vec3 = property === "Lcl Scaling" ? [1, 1, 1] : vec3.ZERO;
      const own = valueIn(track, mode === Blend.add ? neutral : value);
      value = mode === Blend.replace ? own : blend(value, own, weightOf(layer), layer, property);
    }
    return value.every((part) => Math.abs(part) <= FARTHEST) ? value : atRest;
  };
}

/** Lays a layer's value over those below it. An accumulation mode of 0 multiplies scales and joins whole rotations. */
function blend(below: Vec3, own: Vec3, weight: number, layer: FbxObject, property: string): Vec3 {
  const { properties } = layer;
  const adds = properties.number("BlendMode") === Blend.add;
  const kept = adds ? 1 : 1 - weight;
  if (property === "Lcl Scaling" && properties.number("ScaleAccumulationMode") === 0) {
    const power = (base: number, exponent: number) =>
      exponent === 0 ? 1 : Math.sign(base) * Math.abs(base) ** exponent;
    return vec3.at(
      [0, 1, 2].map((axis) => power(below[axis], kept) * power(own[axis], weight)),
      0,
    );
  }
  if (property !== "Lcl Rotation" || properties.number("RotationAccumulationMode") !== 0) {
    return vec3.addScaled(vec3.scale(below, kept), own, weight);
  }
  // Maya joins the angles as if their order were xyz, whatever the Model's own order is.
  const under = turnOf(below);
  const from = quaternionOf(adds ? mat4.IDENTITY : under);
  const turned = mat4.fromQuaternion(slerp(from, quaternionOf(turnOf(own)), weight));
  return vec3.at(matrixToEuler(adds ? mat4.multiply(under, turned) : turned, "xyz").map(toDegrees), 0);
}
