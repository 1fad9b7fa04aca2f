import type { Transform } from "../../math/transform.js";
import * as vec3 from "../../math/vec3.js";
import type { Channel, Clip } from "../../scene/animation/clips.js";
import { type Keyframes, sample, sampleRotation } from "../../scene/animation/keyframes.js";
import { FormatError, type InputFile } from "../reader.js";
import type { Accessors } from "./accessors.js";
import type { Built } from "./nodes.js";
import type { Gltf } from "./schema.js";

const INTERPOLATION = { STEP: "step", LINEAR: "linear", CUBICSPLINE: "cubic" } as const;

/** What each target path moves, and how many numbers an element of its values has. */
const PATHS = new Map<string, { size: number; channel(node: Built): Channel }>([
  ["translation", { size: 3, channel: (node) => vectorChannel(node, "position") }],
  ["scale", { size: 3, channel: (node) => vectorChannel(node, "scale") }],
  ["rotation", { size: 4, channel: rotationChannel }],
  ["weights", { size: 1, channel: weightsChannel }],
]);

export function readClips(file: InputFile, gltf: Gltf, accessors: Accessors, built: Map<number, Built>): Clip[] {
  const channels = new Map<string, Channel>();
  return gltf.animations.map(({ name, samplers, channels: definitions }, index) => {
    const tracks = new Map<Channel, Keyframes>();
    for (const [at, { sampler, target }] of definitions.entries()) {
      const [node, path] = [built.get(target.node ?? -1), PATHS.get(target.path)];
      if (!node || !path) continue;
      const place = `animations[${index}].channels[${at}]`;
      if (sampler >= samplers.length) {
        throw new FormatError(file, `${place}.sampler is ${sampler}, but there are only ${samplers.length}`);
      }
      const { input, output, interpolation } = samplers[sampler];
      const times = accessors.finite(input, 1);
      if (times.length === 0) continue;
      const keys = times.length * (interpolation === "CUBICSPLINE" ? 3 : 1);
      // A key has one weight for each morph target.
      const elementsAKey = target.path === "weights" ? Math.ceil(accessors.count(output) / keys) : 1;
      const values = accessors.finite(output, path.size, keys * elementsAKey);

      const id = `${target.node} ${target.path}`;
      const channel = channels.get(id) ?? path.channel(node);
      channels.set(id, channel);
      tracks.set(channel, { times, values, interpolation: INTERPOLATION[interpolation] });
    }
    return { name: name || `animation ${index + 1}`, tracks };
  });
}

function transformChannel(
  { copies }: Built,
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

function vectorChannel(node: Built, part: "position" | "scale"): Channel {
  return transformChannel(node, part, (transform, keys, time) =>
    transform.set({ [part]: vec3.at(sample(keys, time), 0) }),
  );
}

function rotationChannel(node: Built): Channel {
  return transformChannel(node, "rotation", (transform, keys, time) =>
    transform.setQuaternion(sampleRotation(keys, time)),
  );
}

function weightsChannel({ deformers }: Built): Channel {
  return {
    drive(keyframes, seconds, pose) {
      for (const deformer of deformers) deformer.setWeights(sample(keyframes, seconds), pose);
    },
    rest(pose) {
      for (const deformer of deformers) deformer.setWeights(deformer.restWeights, pose);
    },
  };
}
