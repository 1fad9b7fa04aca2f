// Splats as SuperSplat compresses them. Each number is a fraction, in a few bits, of a range that its chunk states.

import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { countInSteps, stage } from "../../threads/steps.js";
import { Omissions } from "../omissions.js";
import { FormatError, type InputFile } from "../reader.js";
import { SplatCollector } from "../splat/collector.js";
import { readTables } from "./body.js";
import type { PlyHeader } from "./header.js";
import { findHarmonics, statedUp } from "./splats.js";
import type { PlyColumn, Table } from "./table.js";

/** The fraction of the progress bar that comes before unpacking. */
const READING = 0.4;
const SPLATS_A_CHUNK = 256;
/** A byte of a harmonic's coefficient spans this range, about 0. */
const COEFFICIENT_RANGE = 8;

/** Where each of three numbers is in a word. */
interface Packing {
  readonly shifts: readonly number[];
  readonly masks: readonly number[];
}

const VECTOR: Packing = { shifts: [21, 11, 0], masks: [2047, 1023, 2047] };
const COLOR: Packing = { shifts: [24, 16, 8], masks: [255, 255, 255] };

export async function readPackedSplats(file: InputFile, header: PlyHeader, observer: LoadObserver): Promise<Scene> {
  const omissions = new Omissions();
  const tables = await readTables(file, header, stage(observer, 0, READING), omissions);
  const [vertices, chunks, harmonics] = [tables.get("vertex") as Table, tables.get("chunk"), tables.get("sh")];
  const { rows } = vertices;
  const needed = Math.ceil(rows / SPLATS_A_CHUNK);
  if (!chunks || chunks.rows < needed) {
    throw new FormatError(file, `${rows} splats need ${needed} chunks, but the file has ${chunks?.rows ?? 0}`);
  }
  if (harmonics && harmonics.rows < rows) {
    throw new FormatError(file, `it has ${rows} splats, but harmonics for only ${harmonics.rows}`);
  }
  const rangesOf = (...names: string[]) =>
    chunks.find(["min", "max"].flatMap((end) => names.map((name) => `${end}_${name}`)).join(" "));
  const [places, sizes] = [rangesOf("x", "y", "z"), rangesOf("scale_x", "scale_y", "scale_z")];
  if (!places || !sizes) throw new FormatError(file, "its chunks lack the range of a position or of a scale");
  // Older files state none for colours, which then run from 0 to 1.
  const levels = rangesOf("r", "g", "b");
  const words = vertices.find("packed_position packed_rotation packed_scale packed_color") as PlyColumn[];
  const [positions, rotations, scales, colors] = words.map(({ values }) => values);
  const { degree, coefficients } = findHarmonics(harmonics);

  const collector = new SplatCollector(file, rows, degree, omissions);
  const { next } = collector;
  next.splats.isAntialiased = header.isAntialiased;
  await countInSteps(rows, stage(observer, READING, 1).progress, (first, end) => {
    for (let row = first; row < end; row++) {
      const chunk = Math.floor(row / SPLATS_A_CHUNK);
      unpack(positions[row], VECTOR, places, chunk, next.center);
      unpack(scales[row], VECTOR, sizes, chunk, next.scale);
      unpack(colors[row], COLOR, levels, chunk, next.color);
      for (let axis = 0; axis < 3; axis++) next.scale[axis] = Math.exp(next.scale[axis]);
      next.opacity = (colors[row] & 255) / 255;
      const word = rotations[row];
      collector.setRotation(word >>> 30, smallPart(word >>> 20), smallPart(word >>> 10), smallPart(word));
      for (let at = 0; at < coefficients.length; at++) {
        next.harmonics[at] = ((coefficients[at][row] + 0.5) / 256 - 0.5) * COEFFICIENT_RANGE;
      }
      collector.add();
    }
  });
  const scene = collector.finish(observer, "PLY (compressed splats)");
  scene.up = statedUp(header) ?? scene.up;
  return scene;
}

/** `ranges` are the three least values and then the three greatest. */
function unpack(
  word: number,
  packing: Packing,
  ranges: PlyColumn[] | undefined,
  chunk: number,
  to: Float64Array,
): void {
  for (let axis = 0; axis < 3; axis++) {
    const fraction = ((word >>> packing.shifts[axis]) & packing.masks[axis]) / packing.masks[axis];
    to[axis] = ranges
      ? (1 - fraction) * ranges[axis].values[chunk] + fraction * ranges[axis + 3].values[chunk]
      : fraction;
  }
}

const smallPart = (bits: number): number => ((bits & 1023) / 1023 - 0.5) * Math.SQRT2;
