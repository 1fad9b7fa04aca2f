import { z } from "zod";
import * as vec3 from "../../math/vec3.js";
import { type Keyframes, sample, sampleRotation } from "../../scene/animation/keyframes.js";
import type { Pose } from "../../scene/pose.js";
import type { Animation } from "../../scene/scene.js";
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

type Part = "position" | "rotation" | "scale";

/** For each target path: how many numbers an element of its values has, and the part of a transform that it moves. */
const PATHS = new Map<string, { size: number; part?: Part }>([
  ["translation", { size: 3, part: "position" }],
  ["scale", { size: 3, part: "scale" }],
  ["rotation", { size: 4, part: "rotation" }],
  ["weights", { size: 1 }],
]);

/** Moves one part of a node's transform along a track. With none, it puts that part back as the file has it. */
type Channel = (track: Keyframes | undefined, seconds: number, pose: Pose) => void;

/** Each animation rests the channels that only the others drive, so a pose never depends on what played before. */
export function readAnimations(
  document: GltfDocument,
  accessors: Accessors,
  built: ReadonlyMap<number, BuiltNode>,
): Animation[] {
  const { omissions } = document;
  /** Channels and tracks are known by a node's index and a path, as in "3 rotation". */
  const channels = new Map<string, Channel>();
  const deformed = [...built].filter(([, { deformers }]) => deformers.length > 0);
  const play = (tracks: ReadonlyMap<string, Keyframes>, seconds: number, pose: Pose): void => {
    for (const [key, channel] of channels) channel(tracks.get(key), seconds, pose);
    for (const [index, { deformers }] of deformed) {
      const track = tracks.get(`${index} weights`);
      for (const deformer of deformers) deformer.update(pose, track && sample(track, seconds));
    }
  };

  return document.list("animations").flatMap((_, index) => {
    const animation = omissions.attempt("animations", () => document.item("animations", index));
    if (!animation) return [];
    const tracks = new Map<string, Keyframes>();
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
      const key = `${target.node} ${target.path}`;
      if (path.part) channels.set(key, channelOf(node, path.part));
      tracks.set(key, keyframes);
      return true;
    };
    const isSound = animation.channels.map((json, at) =>
      omissions.attempt("animation tracks", () => addTrack(json, at)),
    );
    if (tracks.size === 0 && !isSound.every(Boolean)) return [];
    return {
      name: animation.name || `animation ${index + 1}`,
      duration: [...tracks.values()].reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0),
      apply: (seconds, pose) => play(tracks, seconds, pose),
    } satisfies Animation;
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

function channelOf({ copies }: BuiltNode, part: Part): Channel {
  const atRest = { [part]: copies[0].transform.parts[part] };
  return (track, seconds, pose) => {
    for (const node of copies) {
      const transform = pose.transformOf(node);
      if (!track) transform.set(atRest);
      else if (part === "rotation") transform.setQuaternion(sampleRotation(track, seconds));
      else transform.set({ [part]: vec3.at(sample(track, seconds), 0) });
    }
  };
}
