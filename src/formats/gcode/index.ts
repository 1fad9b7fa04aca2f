import { fromHex } from "../../image/color.js";
import { createMaterial } from "../../mesh/material.js";
import { Mesh } from "../../mesh/mesh.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { stage } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { FormatError, type InputFile } from "../reader.js";
import { PATH_FEATURES } from "./features.js";
import { layerHeights } from "./layers.js";
import type { Motion } from "./motion.js";
import type { Paths } from "./paths.js";
import { Printer } from "./printer.js";
import { firstPrintedVertex } from "./purge.js";
import { filamentArea, statedTotals } from "./statements.js";
import { Letter, Words } from "./words.js";

/** The fraction of the progress bar that unpacking takes. */
const UNPACKING = 0.4;
/** How much of the text's start and end is searched for the marks of a slicer. */
const EDGE_BYTES = 4096;
/** And for its settings. */
const SETTINGS_BYTES = 2 ** 17;

export async function readGcode(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const magic = bufferOf(file.bytes).toString("latin1", 0, 6);
  if (magic === "xgcode") return readText({ ...file, bytes: textOfGx(file) }, observer, true);
  if (!magic.startsWith("GCDE")) return readText(file, observer, namesSlicer(bufferOf(file.bytes)));
  const { unpackGcode } = await import("./binary.js");
  const { text, metadata } = await unpackGcode(file, stage(observer, 0, UNPACKING));
  return readText({ ...file, bytes: text }, stage(observer, UNPACKING, 1), true, metadata);
}

/** FlashPrint's header says where its thumbnails start, and then where the text does. */
function textOfGx(file: InputFile): Uint8Array {
  const bytes = bufferOf(file.bytes);
  const start = bytes.length < 28 ? Infinity : Math.max(bytes.readUInt32LE(20), bytes.readUInt32LE(24));
  if (start >= bytes.length) throw new FormatError(file, `cut short at byte ${bytes.length}, before the G-code`);
  return bytes.subarray(start);
}

async function readText(file: InputFile, observer: LoadObserver, isSliced: boolean, metadata = ""): Promise<Scene> {
  const words = new Words(file);
  const text = bufferOf(words.bytes);
  if (text.includes(0)) throw words.fault("found binary data where text should be", text.indexOf(0));
  // Slicers list their settings and their totals at one end of the file or the other.
  const ends = [text.subarray(0, SETTINGS_BYTES), text.subarray(-SETTINGS_BYTES)]
    .map((end) => end.toString("latin1"))
    .concat(metadata)
    .join("\n");
  const print = (extruder: Letter, isRelative: boolean | undefined): Promise<Printer> =>
    follow(
      new Printer(new Words(file), { extruder, isRelative, isSliced, filamentArea: filamentArea(ends) }),
      observer,
    );
  const printWith = async (extruder: Letter): Promise<Printer> => {
    const printer = await print(extruder, statesRelativeExtruder(ends));
    return printer.hasMisreadExtruder ? print(extruder, true) : printer;
  };

  let printer = await printWith(Letter.e);
  const isForPrinter = isSliced || printer.printStart !== undefined || heatsNozzle(text);
  // On a mill, A is a rotary axis.
  if (isBlank(printer) && isForPrinter) printer = await printWith(Letter.a);
  if (isBlank(printer)) {
    if (isSliced) throw new FormatError(file, "the G-code has no extruding moves");
    return readCuts(file, observer);
  }
  if (isSliced && endsInMidPrint(text.subarray(printer.lastExtrusionAt))) {
    throw words.fault("cut short: it ends in the middle of the print", text.length);
  }
  printer.words.omissions.report(observer, true);
  const { paths } = printer.motion;
  const positions = paths.positions.finish(3 * paths.vertexCount);
  const first = firstPrintedVertex(positions, paths.columns.first.finish(), printer.printStart);
  const scene = await sceneOf(paths, first, printer.layerStarts, observer);
  return Object.assign(scene, { provenance: { ...scene.provenance, ...statedTotals(ends) } });
}

async function readCuts(file: InputFile, observer: LoadObserver): Promise<Scene> {
  const { Cutter } = await import("./cutter.js");
  let cutter = await follow(new Cutter(new Words(file), true), observer);
  // Pens, knives and routers that are started by hand work without being switched on.
  if (!cutter.hasFedWhileOn) cutter = await follow(new Cutter(new Words(file), false), observer);
  cutter.words.omissions.report(observer, !isBlank(cutter));
  if (isBlank(cutter)) throw new FormatError(file, "the G-code has no moves that print or cut");
  for (const doubt of cutter.doubts) observer.warn(`${file.name}: ${doubt}`);
  return sceneOf(cutter.motion.paths, 0, [], observer);
}

interface Machine {
  readonly words: Words;
  readonly motion: Motion;
  runUntil(end: number): void;
}

async function follow<Kind extends Machine>(machine: Kind, observer: LoadObserver): Promise<Kind> {
  await machine.words.readInSteps(stage(observer, 0, 0.8), (end) => {
    machine.runUntil(end);
    machine.motion.checkLimit();
  });
  return machine;
}

const isBlank = ({ motion }: Machine): boolean => motion.paths.lineCount === 0;

/** The paths from vertex `first` on. `layerStarts` has the first vertex of each layer that a comment announces. */
async function sceneOf(paths: Paths, first: number, layerStarts: number[], observer: LoadObserver): Promise<Scene> {
  const scene = new Scene();
  const positions = paths.positions.finish(3 * paths.vertexCount);
  const starts = [first, ...layerStarts.map((at) => Math.max(first, at))];
  scene.layers = layerHeights(positions, starts, paths.columns.first.finish());
  await observer.progress(0.9);
  scene.add(objectOf(paths, first));
  scene.provenance = { format: "G-code", unit: "mm" };
  return scene;
}

function statesRelativeExtruder(ends: string): boolean | undefined {
  const value = /^;[ \t]*(?:use_relative_e_distances = |relativeEdistances,)([01])/m.exec(ends)?.[1];
  return value === undefined ? undefined : value === "1";
}

const heatsNozzle = (text: Buffer): boolean => /^M10[49] +[ST]\d/m.test(text.toString("latin1", 0, SETTINGS_BYTES));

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
function objectOf({ positions, shades, bead, columns, vertexCount, lineCount }: Paths, first: number): SceneObject {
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
    widestBead: bead?.widest,
    materialIndices: kinds,
    parts: { names: used.map((feature) => PATH_FEATURES[feature].name), indices: kinds },
    properties: hasTools ? new Map([["tool", toolAtVertex]]) : undefined,
  });
  const materials = used.map((at) =>
    createMaterial({ name: PATH_FEATURES[at].name, color: fromHex(PATH_FEATURES[at].color) }),
  );
  return new SceneObject(mesh, materials);
}
