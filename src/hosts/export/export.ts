import { fromHex, toHex } from "../../image/color.js";
import { lackingText } from "../../image/font.js";
import type { Framebuffer } from "../../image/framebuffer.js";
import type { Renderer } from "../../render/renderer.js";
import { countPrimitives } from "../../scene/count.js";
import type { LoadObserver } from "../../scene/source.js";
import { pack } from "../../terminal/rgb.js";
import { CONTROLS } from "../../viewer/controls.js";
import { FEATURES } from "../../viewer/features.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import type { LegendLine } from "../../viewer/text/legend.js";
import type { Shot } from "../../viewer/view/feature.js";
import type { Input } from "../../viewer/view/input.js";
import { withoutStart } from "../../viewer/view/input.js";
import { openingShot } from "../../viewer/view/opening.js";
import { sceneOptions } from "../../viewer/view/render-options.js";
import { unusedAtOpening } from "../../viewer/view/unused.js";
import type { View } from "../../viewer/view/view.js";
import { type ListedInput, namedFiles } from "../listed-input.js";
import { onceEach } from "../once-each.js";
import { type ClipPlan, type ExportClip, filmShots, shotsOfScene, singleFrame } from "./clip.js";
import type { PrintStyle } from "./encoder.js";
import type { ExportFormat } from "./formats.js";
import type { KeptFiles } from "./kept-files.js";
import { drawLegend } from "./legend.js";
import { drawLettering } from "./lettering.js";
import { outputPath } from "./naming.js";
import { isNumbered } from "./numbering.js";
import { checkReplaceable, STANDARD_OUTPUT, writeOutputFile } from "./output-file.js";
import { shotsOfScript } from "./script-clip.js";
import { THEME } from "./theme.js";

export interface ExportJob extends ClipPlan {
  /** A path, which may hold a frame number, or `STANDARD_OUTPUT`. */
  readonly output: string;
  /** What `{name}` in the path stands for. */
  readonly name?: string;
  readonly format: ExportFormat;
  readonly style: PrintStyle;
  /** Of numbered frames, only every `of`th is written, starting with the `index`th. */
  readonly part: readonly [index: number, of: number];
}

/** For a picture of a scene that has none of its own. Text keeps the terminal's. */
export const PICTURE_BACKGROUND = fromHex(THEME.background);

/** What all the exports of one command have in common. */
export interface ExportRun {
  readonly renderer: Renderer;
  readonly kept: KeptFiles;
}

export async function exportScene(
  { renderer, kept }: ExportRun,
  [opened, input]: readonly [Input, ListedInput],
  job: ExportJob,
  observer: LoadObserver,
): Promise<void> {
  const { output, format, style, part } = job;
  if (output !== STANDARD_OUTPUT) kept.addInputs(await namedFiles(input));
  const encode = await format.load();
  await withClip(renderer, [opened, input], job, observer, async (clip) => {
    const isSequence = isNumbered(output);
    const frames = isSequence ? [...framesInPart(part, clip.frames)] : [0];
    for (const frame of frames) checkReplaceable(outputPath(job, frame), kept);
    for (const frame of frames) {
      const path = outputPath(job, frame);
      await writeOutputFile(path, encode(isSequence ? singleFrame(clip, frame) : clip, style, observer.warn));
      if (job.name !== undefined) kept.addOutput(path, input.name);
    }
  });
}

/** Films a scene for as long as `use` takes, and then has the renderer forget it. */
export async function withClip<Result>(
  renderer: Renderer,
  [opened, input]: readonly [Input, ListedInput],
  job: ExportJob,
  observer: LoadObserver,
  use: (clip: ExportClip) => Promise<Result>,
): Promise<Result> {
  const { output, format } = job;
  // A bar would be drawn into the middle of text that goes to the same terminal.
  const isBesideText = output === STANDARD_OUTPUT && process.stdout.isTTY;
  let done = 0;
  const progress = async (fraction = done): Promise<void> => {
    done = fraction;
    if (!isBesideText) await observer.progress(fraction);
  };
  const warn = onceEach((line) => observer.warn(line));
  const loading = { warn, progress: () => progress() };
  let latest = opened;
  const opening = async (each: Input, settings: ViewSettings): Promise<Shot> => {
    latest = each;
    const background = settings.background ?? each.scene.background ?? (format.isText ? undefined : PICTURE_BACKGROUND);
    const shot = openingShot(FEATURES, each, { ...settings, background }, input.name);
    for (const line of unusedAtOpening(shot, settings)) warn(each.step ? line : `${input.name}: ${line}`);
    await renderer.prepare(shot.scene, loading, sceneOptions(shot));
    if (settings.detail === "auto") await renderer.prepareDetail(shot.scene);
    return shot;
  };
  try {
    const shot = await opening(opened, job.settings);
    const plan = {
      ...job,
      isNumbered: isNumbered(output),
      opening: (each: Input) => opening(each, withoutStart(job.settings)),
    };
    const shots = opened.step ? shotsOfScript(renderer, shot, plan, loading) : shotsOfScene(shot, job);
    const lacking = new Set<string>();
    const legendOf = (of: Shot): LegendLine[] => CONTROLS.flatMap((controls) => controls.legend?.(of) ?? []);
    const opensWith = format.isText ? [] : legendOf(shot);
    const finish = (picture: Framebuffer, shown: Shot): void => {
      if (!format.isText) drawLettering(shown, picture, lacking);
      if (shots.frames === 1 && isBlank(picture, shot.view)) warn(`${input.name}: ${blankWarning(shot)}`);
      const legend = opened.step && !format.isText ? legendOf(shown) : opensWith;
      if (legend.length > 0) drawLegend(picture, legend, lacking);
    };
    const result = await use(filmShots(renderer, shot, shots, job.viewport, { progress, warn: observer.warn }, finish));
    if (lacking.size > 0) warn(`${input.name}: ${lackingText(lacking)}`);
    return result;
  } finally {
    for (const scene of [...opened.scenes, ...latest.scenes]) renderer.forget(scene);
  }
}

/** Only triangles have a back that can be culled. */
function blankWarning({ scene, view: { cull } }: Shot): string {
  const mayBeCulled = cull !== "none" && countPrimitives(scene).triangles > 0;
  return `nothing shows from here${mayBeCulled ? "; its faces may point away, so try --cull none or --yaw 180" : ""}`;
}

function isBlank(picture: Framebuffer, { background }: View): boolean {
  const [red, green, blue, alpha] = picture.pixelAt(0, 0);
  const isBackground = alpha === 0 || (typeof background === "object" && pack(red, green, blue) === toHex(background));
  return isBackground && picture.pixels.every((pixel) => pixel === picture.pixels[0]);
}

function* framesInPart([index, of]: ExportJob["part"], frames: number): Generator<number> {
  for (let frame = index - 1; frame < frames; frame += of) yield frame;
}
