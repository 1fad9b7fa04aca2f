import { fromHex } from "../../image/color.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { bufferOf } from "../byte.js";
import { FormatError, type InputFile } from "../reader.js";
import { scanInSteps, stage } from "../steps.js";
import { FEATURES } from "./features.js";
import { layerHeights } from "./layers.js";
import type { Paths } from "./paths.js";
import { Printer } from "./printer.js";
import { firstPrintedVertex } from "./purge.js";
import { Words } from "./words.js";

/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.4;
/** How much of the text's start and end is searched for the marks of a slicer. */
const EDGE_BYTES = 4096;

export async function readGcode(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const bytes = bufferOf(file.bytes);
  if (bytes.toString("latin1", 0, 4) !== "GCDE") return readText(file, observer, namesSlicer(bytes));
  const { unpackGcode } = await import("./binary.js");
  const text = await unpackGcode(file, stage(observer, 0, UNPACKING));
  return readText({ ...file, bytes: text }, stage(observer, UNPACKING, 1), true);
}

async function readText(file: InputFile, observer: LoadObserver, isSliced: boolean): Promise<Scene> {
  const words = new Words(file);
  const text = bufferOf(words.bytes);
  if (text.includes(0)) throw words.fault("found binary data where text should be", text.indexOf(0));
  const printer = new Printer(words);
  await scanInSteps(words, stage(observer, 0, 0.8), (end) => printer.runUntil(end));
  const { paths, layerStarts, printStart, lastExtrusionAt } = printer;
  if (paths.lineCount === 0) throw new FormatError(file, "the G-code has no extruding moves");
  if (isSliced && endsInMidPrint(text.subarray(lastExtrusionAt))) {
    throw words.fault("cut short: it ends in the middle of the print");
  }
  words.omissions.report(observer, true);

  const positions = paths.positions.finish(3 * paths.vertexCount);
  const first = firstPrintedVertex(positions, paths.columns.first.finish(), printStart);
  const scene = new Scene();
  scene.layers = layerHeights(positions.subarray(3 * first), [0, ...layerStarts.map((at) => Math.max(0, at - first))]);
  await observer.progress(0.9);
  scene.add(objectOf(paths, first));
  scene.provenance = { format: "G-code", unit: "mm" };
  return scene;
}

const namesSlicer = (text: Buffer): boolean =>
  /^;\s*(G-Code )?(generated (by|with) \w*(Slic|Cura|Simplify3D)|BambuStudio)/im.test(
    text.toString("latin1", 0, EDGE_BYTES),
  );

/** A slicer follows the last path with commands or a macro that stop the printer. Fans, progress and limits come anywhere. */
const endsInMidPrint = (ending: Buffer): boolean =>
  ending.length < EDGE_BYTES &&
  !/^[ \t]*(M(?!(73|106|20[45]|486)\b)\d+\b|(?!SET_|EXCLUDE_)[A-Z_]{3}).*[\r\n]|^M(84|18|2)\b/im.test(
    ending.toString("latin1"),
  );

/** The paths from a vertex on, as lines. Each kind of feature has a material, and is a part that can be hidden. */
function objectOf({ positions, shades, columns, vertexCount, lineCount }: Paths, first: number): SceneObject {
  const [firsts, features, tools] = [columns.first.finish(), columns.feature.finish(), columns.tool.finish()];
  const firstPath = firsts.indexOf(first);
  const used = [...new Set(features.subarray(firstPath))].sort((a, b) => a - b);
  const count = lineCount - (first - firstPath);
  const [indices, kinds] = [new Uint32Array(2 * count), new Uint32Array(count)];
  const hasTools = tools.some((tool, path) => path > firstPath && tool !== tools[firstPath]);
  const toolAtVertex = new Uint8Array(hasTools ? vertexCount - first : 0);
  for (let path = firstPath, line = 0; path < firsts.length; path++) {
    const [start, end] = [firsts[path] - first, (path + 1 < firsts.length ? firsts[path + 1] : vertexCount) - first];
    const kind = used.indexOf(features[path]);
    if (hasTools) toolAtVertex.fill(tools[path], start, end);
    for (let vertex = start + 1; vertex < end; vertex++, line++) {
      indices[2 * line] = vertex - 1;
      indices[2 * line + 1] = vertex;
      kinds[line] = kind;
    }
  }
  const mesh = new Mesh({
    primitive: "lines",
    positions: positions.finish(3 * vertexCount).subarray(3 * first),
    indices,
    colors: new Uint8Array(shades.values.buffer, 4 * first, 4 * (vertexCount - first)),
    colorsAreShades: true,
    materialIndices: kinds,
    parts: { names: used.map((feature) => FEATURES[feature].name), indices: kinds },
    properties: hasTools ? new Map([["tool", toolAtVertex]]) : undefined,
  });
  const materials = used.map((at) => createMaterial({ name: FEATURES[at].name, color: fromHex(FEATURES[at].color) }));
  return new SceneObject(mesh, materials);
}
