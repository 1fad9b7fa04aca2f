import { z } from "zod";
import type { Transform } from "../../math/transform.js";
import * as vec3 from "../../math/vec3.js";
import { getOrMake } from "../../memo/get-or-make.js";
import type { Channel, Clip } from "../../scene/animation/clips.js";
import { type Keyframes, sample, sampleRotation } from "../../scene/animation/keyframes.js";
import { validate } from "../json.js";
import type { Accessors } from "./accessors.js";
import type { GltfDocument } from "./document.js";
import type { BuiltNode } from "./nodes.js";
import { count } from "./schema.js";

const INTERPOLATION = { STEP: "step", LINEAR: "linear", CUBICSPLINE: "cubic" } as const;

const channelSchema = z.object({ sampler: count, target: z.object({ node: count.optional(), path: z.string() }) });
const samplerSchema = z.object({
  input: count,
  output: count,
  interpolation: z.enum(["STEP", "LINEAR", "CUBICSPLINE"]).default("LINEAR"),
});

/** What each target path moves, and how many numbers an element of its values has. */
const PATHS = new Map<string, { size: number; channel(node: BuiltNode): Channel }>([
  ["translation", { size: 3, channel: (node) => vectorChannel(node, "position") }],
  ["scale", { size: 3, channel: (node) => vectorChannel(node, "scale") }],
  ["rotation", { size: 4, channel: rotationChannel }],
  ["weights", { size: 1, channel: weightsChannel }],
]);

export function readClips(document: GltfDocument, accessors: Accessors, built: ReadonlyMap<number, BuiltNode>): Clip[] {
  const { omissions } = document;
  const channels = new Map<string, Channel>();
  return document.list("animations").flatMap((_, index) => {
    const animation = omissions.attempt("animations", () => document.item("animations", index));
    if (!animation) return [];
    const tracks = new Map<Channel, Keyframes>();
    const pathOf = (list: string, at: number) => ["animations", index, list, at];
    const addTrack = (json: unknown, at: number): boolean => {
      const { sampler, target } = validate(document.file, channelSchema, json, pathOf("channels", at));
      const [node, path] = [built.get(target.node ?? -1), PATHS.get(target.path)];
      if (!node || !path) return true;
      const definition = validate(
        document.file,
        samplerSchema,
        animation.samplers[sampler],
        pathOf("samplers", sampler),
      );
      const keyframes = readKeyframes(accessors, definition, path.size, document);
      if (!keyframes) return false;
      const channel = getOrMake(channels, `${target.node} ${target.path}`, () => path.channel(node));
      tracks.set(channel, keyframes);
      return true;
    };
    const isSound = animation.channels.map((json, at) =>
      omissions.attempt("animation tracks", () => addTrack(json, at)),
    );
    return tracks.size > 0 || isSound.every(Boolean)
      ? { name: animation.name || `animation ${index + 1}`, tracks }
      : [];
  });
}

/** Undefined if it has no key that can be used. */
function readKeyframes(
  accessors: Accessors,
  { input, output, interpolation }: z.output<typeof samplerSchema>,
  size: number,
  document: GltfDocument,
): Keyframes | undefined {
  const times = accessors.floats(input, 1);
  if (times.length === 0) return undefined;
  const elements = times.length * (interpolation === "CUBICSPLINE" ? 3 : 1);
  // A key has one weight for each morph target.
  const repeats = size === 1 ? Math.ceil(accessors.count(output) / elements) : 1;
  const values = accessors.floats(output, size, elements * repeats);
  const keyframes = { times, values, interpolation: INTERPOLATION[interpolation] };
  if (times.every(Number.isFinite) && values.every(Number.isFinite)) return keyframes;

  const stride = values.length / times.length;
  const isSound = Array.from(times, (time, key) => {
    if (Number.isFinite(time) && values.subarray(stride * key, stride * (key + 1)).every(Number.isFinite)) return true;
    const cause = `accessors[${Number.isFinite(time) ? output : input}] holds a number that is not finite`;
    document.omit("animation keys", cause);
    return false;
  });
  if (!isSound.includes(true)) return undefined;
  return {
    ...keyframes,
    times: times.filter((_, key) => isSound[key]),
    values: values.filter((_, at) => isSound[Math.floor(at / stride)]),
  };
}

function transformChannel(
  { copies }: BuiltNode,
  part: "position" | "rotation" | "scale",
  move: (transform: Transform, keyframes: Keyframes, seconds: number) => void,
): Channel {
  const atRest = { [part]: copies[0].transform.parts[part] };
  return {
    drive(keyframes, seconds, pose) {
      for (const node of copies) move(pose.transformOf(node), keyframes, seconds);
    },
    rest(pose) {
      for (const node of copies) pose.transformOf(node).set(atRest);
    },
  };
}

function vectorChannel(node: BuiltNode, part: "position" | "scale"): Channel {
  return transformChannel(node, part, (transform, keys, time) =>
    transform.set({ [part]: vec3.at(sample(keys, time), 0) }),
  );
}

function rotationChannel(node: BuiltNode): Channel {
  return transformChannel(node, "rotation", (transform, keys, time) =>
    transform.setQuaternion(sampleRotation(keys, time)),
  );
}

function weightsChannel({ deformers }: BuiltNode): Channel {
  return {
    drive(keyframes, seconds, pose) {
      for (const deformer of deformers) deformer.setWeights(sample(keyframes, seconds), pose);
    },
    rest(pose) {
      for (const deformer of deformers) deformer.setWeights(deformer.restWeights, pose);
    },
  };
}
