// Gaussian splats as trainers write them: a vertex for each, with the numbers that training adjusts.

import type { SignedAxis } from "../../math/vec3.js";
import { HARMONIC_COUNTS } from "../../mesh/splats.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { isInteger, NumberType } from "../binary-number.js";
import { Omissions } from "../omissions.js";
import type { InputFile } from "../reader.js";
import { levelOf, SplatCollector, sigmoid } from "../splat/collector.js";
import { readTables } from "./body.js";
import type { PlyHeader } from "./header.js";
import type { PlyColumn, Table } from "./table.js";

/** The properties that make up a splat. Any others can be coloured by. */
const PARTS_OF_A_SPLAT = /^(n?[xyz]|red|green|blue|opacity|(f_dc|f_rest|scale|rot)_\d+)$/;

type Values = PlyColumn["values"];

export async function readTrainedSplats(file: InputFile, header: PlyHeader, observer: LoadObserver): Promise<Scene> {
  const omissions = new Omissions();
  let packer!: ReturnType<typeof packerFor>;
  await readTables(file, header, observer, omissions, (table) => {
    packer = packerFor(file, header, table, omissions);
    return packer.take;
  });
  const { collector, others } = packer;
  const properties = new Map(others.map(({ name, all }) => [name, all.subarray(0, collector.next.splats.count)]));
  const scene = collector.finish(observer, "PLY (splats)", properties);
  scene.up = statedUp(header) ?? scene.up;
  return scene;
}

/** Nerfstudio states "z". Brush states the vector that points up, or "y" for the usual axes, in which y points down. */
export function statedUp({ verticalAxis = "" }: PlyHeader): SignedAxis | undefined {
  if (verticalAxis === "x" || verticalAxis === "z") return verticalAxis;
  const vector = verticalAxis.split(/[\s,]+/).map(Number);
  const longest = Math.max(...vector.map(Math.abs));
  if (vector.length !== 3 || !(longest > 0)) return undefined;
  const axis = vector.findIndex((part) => Math.abs(part) === longest);
  return `${vector[axis] < 0 ? "-" : ""}${"xyz"[axis]}` as SignedAxis;
}

/** The columns of the harmonics in a builder's order, and their degree. A file has all of red's first, then green's. */
export function findHarmonics(table: Table | undefined): { degree: number; coefficients: Values[] } {
  const named = new Map(table?.scalars.map(({ key, values }) => [key, values]));
  let stated = 0;
  while (named.has(`f_rest_${stated}`)) stated++;
  const each = Math.floor(stated / 3);
  const degree = HARMONIC_COUNTS.findLastIndex((count) => count <= each);
  const coefficients = Array.from(
    { length: 3 * HARMONIC_COUNTS[degree] },
    (_, at) => named.get(`f_rest_${(at % 3) * each + Math.floor(at / 3)}`) as Values,
  );
  return { degree, coefficients };
}

/** Packs splats from a table that holds a few rows at a time, since as floats they take three times the room. */
function packerFor(file: InputFile, header: PlyHeader, table: Table, omissions: Omissions) {
  const valuesOf = (...choices: string[]): Values[] =>
    (table.find(...choices) as PlyColumn[]).map(({ values }) => values);
  const { degree, coefficients } = findHarmonics(table);
  const collector = new SplatCollector(file, table.rows, degree, omissions);
  const { next } = collector;
  next.splats.isAntialiased = header.isAntialiased;
  const center = valuesOf("x y z");
  const channels = table.find("f_dc_0 f_dc_1 f_dc_2", "red green blue") as PlyColumn[];
  const [{ key, type }] = channels;
  const color = channels.map(({ values }) => values);
  // The value of white, if the colours are plain levels and not coefficients of a harmonic.
  const white = key === "red" && (type === NumberType.uint16 ? 65_535 : isInteger(type) ? 255 : 1);
  // Flat splats have only two.
  const scale = valuesOf("scale_0 scale_1 scale_2", "scale_0 scale_1");
  const rotation = valuesOf("rot_0 rot_1 rot_2 rot_3");
  const [opacity] = valuesOf("opacity");
  const others = table.scalars
    .filter(({ key }) => !PARTS_OF_A_SPLAT.test(key))
    .map(({ property, values }) => ({ name: property.name, held: values, all: new Float32Array(table.rows) }));

  /** Takes so many rows from the start of the table. */
  const take = (rows: number): void => {
    for (let row = 0; row < rows; row++) {
      for (let axis = 0; axis < 3; axis++) {
        next.center[axis] = center[axis][row];
        next.color[axis] = white ? color[axis][row] / white : levelOf(color[axis][row]);
      }
      for (let axis = 0; axis < scale.length; axis++) next.scale[axis] = Math.exp(scale[axis][row]);
      for (let part = 0; part < 4; part++) next.rotation[part] = rotation[part][row];
      for (let at = 0; at < coefficients.length; at++) next.harmonics[at] = coefficients[at][row];
      next.opacity = sigmoid(opacity[row]);
      if (!collector.add()) continue;
      for (const { held, all } of others) all[next.splats.count - 1] = held[row];
    }
  };
  return { collector, others, take };
}
