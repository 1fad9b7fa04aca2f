// Niantic's SPZ, in which every number is in fixed point.

import { HARMONIC_COUNTS } from "../../mesh/splats.js";
import type { SceneObject } from "../../scene/object.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { fromHalfFloat } from "../binary-number.js";
import type { InputFile } from "../reader.js";
import { byByte, levelOf, SplatCollector } from "./collector.js";
import { findSpzExtension, readSpzArrays, readSpzHeader, type SpzArrays } from "./spz-container.js";

/** The fraction of the progress bar that zstd takes. */
const UNPACKING = 0.5;

/** SPZ_ADOBE_coordinate_system, and its values from 1: whether x, y and z point left or right, up or down, back or forward. */
const AXES_EXTENSION = 0xadbe0003;
const AXES = "LDB RDB LUB RUB LDF RDF LUF RUF LFD RFD LFU RFU LBD RBD LBU RBU".split(" ");

const SCALES = byByte((byte) => Math.exp(byte / 16 - 10));
const LEVELS = byByte((byte) => levelOf((byte / 255 - 0.5) / 0.15));

export async function readSpz(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const header = readSpzHeader(file);
  const { version, count, degree, fractionBits } = header;
  const arrays = await readSpzArrays(file, header, stage(observer, 0, UNPACKING));
  const { centers, opacities, colors, scales, harmonics } = arrays;
  const collector = new SplatCollector(file, count, Math.min(degree, HARMONIC_COUNTS.length - 1));
  const { next } = collector;
  next.splats.isAntialiased = header.isAntialiased;
  const [unit, harmonicsEach] = [2 ** -fractionBits, harmonics.length / count];
  const readRotation = version < 3 ? readFirstThree : readSmallestThree;
  await countInSteps(count, stage(observer, version < 4 ? 0 : UNPACKING, 1).progress, (first, end) => {
    for (let index = first; index < end; index++) {
      for (let axis = 0, at = 3 * index; axis < 3; axis++, at++) {
        next.center[axis] =
          version === 1
            ? fromHalfFloat(centers[2 * at] | (centers[2 * at + 1] << 8))
            : unit * signed24At(centers, 3 * at);
        next.scale[axis] = SCALES[scales[at]];
        next.color[axis] = LEVELS[colors[at]];
      }
      next.opacity = opacities[index] / 255;
      readRotation(arrays, index, collector);
      for (let at = 0; at < next.harmonics.length; at++)
        next.harmonics[at] = harmonics[index * harmonicsEach + at] / 128 - 1;
      collector.add();
    }
  });
  const scene = collector.finish(observer, `SPZ ${version}`);
  scene.up = "y";
  const stated = findSpzExtension(file, header, AXES_EXTENSION);
  const axes = stated?.length === 4 ? AXES[stated.readUInt32LE() - 1] : undefined;
  if (axes) turnToUsualAxes(scene.objects[0], axes);
  return scene;
}

/** Those are RUB. Where z is the vertical, the axes are first flipped to RFU, which is a quarter turn away. */
function turnToUsualAxes({ transform }: SceneObject, axes: string): void {
  const isZVertical = /[UD]$/.test(axes);
  const signOf = (axis: number): number => (axes[axis] === (isZVertical ? "RFU" : "RUB")[axis] ? 1 : -1);
  transform.set({ scale: [signOf(0), signOf(1), signOf(2)], rotation: [isZVertical ? -Math.PI / 2 : 0, 0, 0] });
}

const signed24At = (bytes: Uint8Array, at: number): number =>
  ((bytes[at] << 8) | (bytes[at + 1] << 16) | (bytes[at + 2] << 24)) >> 8;

/** x, y and z, a byte each. */
function readFirstThree({ rotations }: SpzArrays, index: number, collector: SplatCollector): void {
  const at = 3 * index;
  collector.setRotation(0, rotations[at] / 127.5 - 1, rotations[at + 1] / 127.5 - 1, rotations[at + 2] / 127.5 - 1);
}

/** Two bits say which of x, y, z and w is largest, and the others follow in that order, in ten bits each. */
function readSmallestThree({ rotations }: SpzArrays, index: number, collector: SplatCollector): void {
  const at = 4 * index;
  const word = rotations[at] | (rotations[at + 1] << 8) | (rotations[at + 2] << 16) | (rotations[at + 3] << 24);
  const largest = word >>> 30;
  const a = signAndSize(word >> 20);
  const b = signAndSize(word >> 10);
  const c = signAndSize(word);
  if (largest === 3) collector.setRotation(0, a, b, c);
  else collector.setRotation(largest + 1, c, a, b);
}

const signAndSize = (bits: number): number => ((bits & 512 ? -Math.SQRT1_2 : Math.SQRT1_2) * (bits & 511)) / 511;
