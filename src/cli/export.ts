import { extname } from "node:path";
import { type ExportJob, type ExportRun, exportScene } from "../hosts/export/export.js";
import { EXPORT_FORMATS, type ExportFormat } from "../hosts/export/formats.js";
import { KeptFiles } from "../hosts/export/kept-files.js";
import { outputPath } from "../hosts/export/naming.js";
import { isNumbered } from "../hosts/export/numbering.js";
import { checkWritable, STANDARD_OUTPUT } from "../hosts/export/output-file.js";
import type { ListedInput } from "../hosts/listed-input.js";
import { filesOfAll, playInput } from "../hosts/listed-input.js";
import { MAX_SIDE } from "../render/options.js";
import { Renderer } from "../render/renderer.js";
import { colorDepthOf, demandedColorDepth } from "../terminal/color-depth.js";
import { glyphsFor, isPixelProtocol, pictureSize, pixelsPerCell } from "../terminal/glyph-sets.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { UsageError } from "./command.js";
import { withProgress } from "./progress.js";

export interface ExportOptions extends ViewSettings {
  readonly output: string;
  readonly size?: readonly [width: number, height: number];
  readonly frames?: number;
  readonly part?: readonly [index: number, of: number];
}

const DEFAULT_FPS = 30;
const DEFAULT_PIXELS = [800, 600] as const;
const DEFAULT_CELLS = [80, 24] as const;

export function exportInput(input: ListedInput, options: ExportOptions): Promise<void> {
  const job = planExport(input, options);
  return withExportRun([input], options, (run) => exportOne(run, input, job));
}

export async function withExportRun(
  inputs: readonly ListedInput[],
  { environment }: ViewSettings,
  work: (run: ExportRun) => Promise<void>,
): Promise<void> {
  const renderer = new Renderer();
  const kept = new KeptFiles(filesOfAll(inputs).files());
  if (typeof environment === "object" && "width" in environment && environment.path) kept.addInputs([environment.path]);
  try {
    await work({ renderer, kept });
  } finally {
    renderer.dispose();
  }
}

export async function exportOne(run: ExportRun, input: ListedInput, job: ExportJob): Promise<void> {
  const { output, name } = job;
  const path = outputPath(job, 0);
  checkWritable(path, run.kept);
  const opened = await withProgress(`reading ${input.name}`, (observer) => playInput(input, observer, job.settings));
  const label = `writing ${name === undefined ? output : path}`;
  await withProgress(label, (observer) => exportScene(run, [opened, input], job, observer));
}

/** Fills in the defaults, and refuses options that do not go together. */
export function planExport({ preset }: Pick<ListedInput, "preset">, options: ExportOptions): ExportJob {
  const { output, size, frames, part, ...settings } = options;
  const format = formatOf(output);
  const isSequence = isNumbered(output);
  if (part && !isSequence) throw new UsageError("--part needs numbered frames, as in -o frames/%03d.png");
  if ((frames ?? 1) > 1 && !isSequence && !format.isAnimation && output !== STANDARD_OUTPUT) {
    throw new UsageError(`${output} holds one frame; for ${frames}, put %03d in the name, or write a .gif or .cast`);
  }
  if (settings.background === "transparent" && format === EXPORT_FORMATS.ppm) {
    throw new UsageError("a .ppm file cannot be transparent; write a .png");
  }
  if (format === EXPORT_FORMATS.svg && !settings.section) {
    throw new UsageError("an .svg file holds the outline of a cut, so it needs one, as in --section z=1");
  }
  const style = textStyle(options, format);
  const [width, height] = size ?? preset?.size ?? DEFAULT_PIXELS;
  return {
    output,
    format,
    style,
    settings: { ...settings, aa: settings.aa ?? preset?.render?.aa },
    viewport: format.isText ? textViewport(options, style) : { width, height },
    fps: settings.fps ?? preset?.fps ?? DEFAULT_FPS,
    frames: frames ?? (isSequence || format.isAnimation ? undefined : 1),
    part: part ?? [1, 1],
  };
}

function formatOf(output: string): ExportFormat {
  if (output === STANDARD_OUTPUT) return EXPORT_FORMATS.ans;
  const extension = extname(output).toLowerCase();
  const [, format] = Object.entries(EXPORT_FORMATS).find(([name]) => `.${name}` === extension) ?? [];
  if (format) return format;
  const known = Object.keys(EXPORT_FORMATS).map((name) => `.${name}`);
  const problem = extension ? `rastty does not write ${extension} files` : "the name has no extension";
  throw new UsageError(`${output}: ${problem}; use ${known.join(", ")}, or - for standard output`);
}

function textStyle({ output, color = "auto", glyphs }: ExportOptions, format: ExportFormat): ExportJob["style"] {
  if (format === EXPORT_FORMATS.txt) {
    if (isPixelProtocol(glyphsFor(glyphs, "none")))
      throw new UsageError(`a .txt file cannot hold ${glyphs}; write a .ans`);
    return { depth: "none", glyphs: glyphsFor(glyphs, "none") };
  }
  // A file will be shown on some other terminal, so what this one can do has no bearing on it.
  const usual = output === STANDARD_OUTPUT ? colorDepthOf(process.env) : demandedColorDepth(process.env);
  const depth = color === "auto" ? (usual ?? "truecolor") : color;
  return { depth, glyphs: glyphsFor(glyphs, depth) };
}

function textViewport({ output, size }: ExportOptions, { glyphs }: ExportJob["style"]): ExportJob["viewport"] {
  const [columns, rows] = size ?? (output === STANDARD_OUTPUT ? windowSize() : DEFAULT_CELLS);
  const viewport = pictureSize(glyphs, columns, rows);
  if (Math.max(viewport.width, viewport.height) <= MAX_SIDE) return viewport;
  const cell = pixelsPerCell(glyphs);
  const most = `${Math.floor(MAX_SIDE / cell.width)}x${Math.floor(MAX_SIDE / cell.height)}`;
  throw new UsageError(`--size is at most ${most} cells with ${glyphs} glyphs, not ${columns}x${rows}`);
}

/** The terminal less a row for the prompt, or the pane that a previewer names in the environment. */
function windowSize(): readonly [columns: number, rows: number] {
  const { stdout, env } = process;
  if (stdout.isTTY && stdout.columns > 0) return [stdout.columns, Math.max(1, stdout.rows - 1)];
  const named = [env.FZF_PREVIEW_COLUMNS ?? env.COLUMNS, env.FZF_PREVIEW_LINES ?? env.LINES].map(Number);
  return named.every((side) => Number.isInteger(side) && side > 0) ? [named[0], named[1]] : DEFAULT_CELLS;
}
