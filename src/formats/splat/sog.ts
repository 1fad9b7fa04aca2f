// PlayCanvas's SOG, in which a splat is the same pixel of several pictures.

import { HARMONIC_COUNTS } from "../../mesh/splats.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { withRunCameras } from "../cameras/beside-splats.js";
import { FormatError, type InputFile } from "../reader.js";
import { byByte, levelOf, SplatCollector, sigmoid } from "./collector.js";
import { openSog, type SogFiles, type SogMeta, type SogPicture } from "./sog-files.js";

/** The fraction of the progress bar that decoding the pictures takes. */
const DECODING = 0.5;
/** Splats choose their harmonics from a palette, whose picture has this many entries in each row. */
const PALETTE_COLUMNS = 64;
/** In version 3, the byte that stands for opaque. Those below are square roots. */
const OPAQUE = 224;

export async function readSog(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const files = await openSog(file);
  const { version, count, means, scales, quats, sh0, shN, antialias } = files.meta;
  if (version < 3 && !quats) throw new FormatError(file, "quats is missing");
  const palette = shN && (await files.openPicture(shN.files[0], 0, count * Math.max(...HARMONIC_COUNTS)));
  const degree = palette ? degreeOf(file, palette) : 0;
  const paths = [
    ...means.files.slice(0, 2),
    scales.files[0],
    sh0.files[0],
    version < 3 && quats?.files[0],
    shN?.files[1],
  ];
  const [low, high, sizes, colors, rotations, labels] = await decodeAll(files, paths, stage(observer, 0, DECODING));
  const entries = (await palette?.decode())?.data ?? new Uint8Array();

  const { scaleOf, colorOf, coefficientOf, opacityOf } = meaningsOf(files.meta);
  const collector = new SplatCollector(file, count, degree);
  const { next } = collector;
  next.splats.isAntialiased = antialias;
  const readHarmonics = (pixel: number): void => {
    const label = labels[pixel] | (labels[pixel + 1] << 8) | (version < 3 ? 0 : labels[pixel + 2] << 16);
    let from = 4 * label * HARMONIC_COUNTS[degree];
    if (from >= entries.length) next.harmonics.fill(0);
    for (let at = 0; at < next.harmonics.length && from < entries.length; from++) {
      if (from % 4 < 3) next.harmonics[at++] = coefficientOf[entries[from]];
    }
  };
  await countInSteps(count, stage(observer, DECODING, 1).progress, (first, end) => {
    for (let pixel = 4 * first; pixel < 4 * end; pixel += 4) {
      for (let axis = 0; axis < 3; axis++) {
        const fraction = (low[pixel + axis] | (high[pixel + axis] << 8)) / 65_535;
        const logarithm = means.mins[axis] + fraction * (means.maxs[axis] - means.mins[axis]);
        next.center[axis] = Math.sign(logarithm) * Math.expm1(Math.abs(logarithm));
        next.scale[axis] = scaleOf[axis][sizes[pixel + axis]];
        next.color[axis] = colorOf[axis][colors[pixel + axis]];
      }
      next.opacity = opacityOf[colors[pixel + 3]];
      if (version < 3) readSmallestThree(rotations, pixel, collector);
      else readExponentialMap(low[pixel + 3], high[pixel + 3], sizes[pixel + 3], next.rotation);
      if (degree > 0) readHarmonics(pixel);
      collector.add();
    }
  });
  return withRunCameras(file, observer, collector.finish(observer, `SOG ${version}`));
}

/** Tables of what each byte stands for. Scales and colours have one for each channel. */
function meaningsOf(meta: SogMeta) {
  const byChannel = (meaning: (byte: number, channel: number) => number) =>
    [0, 1, 2].map((channel) => byByte((byte) => meaning(byte, channel)));
  if (meta.version === 1) {
    const { scales, sh0, shN } = meta;
    const within = (byte: number, min = 0, max = 0): number => min + ((max - min) * byte) / 255;
    return {
      scaleOf: byChannel((byte, axis) => Math.exp(within(byte, scales.mins[axis], scales.maxs[axis]))),
      colorOf: byChannel((byte, channel) => levelOf(within(byte, sh0.mins[channel], sh0.maxs[channel]))),
      coefficientOf: byByte((byte) => within(byte, shN?.mins, shN?.maxs)),
      opacityOf: byByte((byte) => sigmoid(within(byte, sh0.mins[3], sh0.maxs[3]))),
    };
  }
  const { version, scales, sh0, shN } = meta;
  return {
    scaleOf: byChannel((byte) => Math.exp(scales.codebook[byte] ?? -Infinity)),
    colorOf: byChannel((byte) => levelOf(sh0.codebook[byte] ?? 0)),
    coefficientOf: byByte((byte) => shN?.codebook[byte] ?? 0),
    opacityOf: byByte((byte) => (version === 2 ? byte / 255 : (byte / OPAQUE) ** 2)),
  };
}

/** By the palette's width, since not every file states it. */
function degreeOf(file: InputFile, { width }: SogPicture): number {
  const degree = HARMONIC_COUNTS.findIndex((count) => width === PALETTE_COLUMNS * count);
  if (degree < 0) throw new FormatError(file, `the palette of harmonics is ${width} pixels wide, which fits no degree`);
  return degree;
}

/** The pixels of each picture that is named. None is decoded until all are known to be of a fitting size. */
async function decodeAll(files: SogFiles, paths: readonly (string | false | undefined)[], observer: LoadObserver) {
  const pictures: (SogPicture | undefined)[] = [];
  for (const path of paths)
    pictures.push(typeof path === "string" ? await files.openPicture(path, files.meta.count) : undefined);
  const decoded: Uint8Array[] = [];
  for (const picture of pictures) {
    await observer.progress(decoded.length / pictures.length);
    decoded.push((await picture?.decode())?.data ?? new Uint8Array());
  }
  return decoded;
}

/** The fourth byte counts from 252, and says which of w, x, y and z is largest. */
function readSmallestThree(bytes: Uint8Array, at: number, collector: SplatCollector): void {
  collector.setRotation(bytes[at + 3] & 3, smallPart(bytes[at]), smallPart(bytes[at + 1]), smallPart(bytes[at + 2]));
}

const smallPart = (byte: number): number => (byte / 255 - 0.5) * Math.SQRT2;

/** A vector along the axis, from 128, which is 127 long for half a turn. */
function readExponentialMap(x: number, y: number, z: number, rotation: Float64Array): void {
  const length = Math.sqrt((x - 128) ** 2 + (y - 128) ** 2 + (z - 128) ** 2);
  const halfAngle = ((Math.PI / 2) * length) / 127;
  const scale = Math.sin(halfAngle) / (length || 1);
  rotation[0] = Math.cos(halfAngle);
  rotation[1] = scale * (x - 128);
  rotation[2] = scale * (y - 128);
  rotation[3] = scale * (z - 128);
}
