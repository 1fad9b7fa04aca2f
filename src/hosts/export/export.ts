import { fromHex, toHex } from "../../image/color.js";
import { Renderer } from "../../render/renderer.js";
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { pack } from "../../terminal/rgb.js";
import { sceneOptions } from "../../viewer/view/render-options.js";
import { openingView } from "../../viewer/view/view.js";
import type { Input } from "../inputs.js";
import { writeOutput } from "../standard-output.js";
import { type Clip, type ClipPlan, filmScene, singleFrame } from "./clip.js";
import type { TextStyle } from "./encoder.js";
import type { ExportFormat } from "./formats.js";
import { KeptFiles } from "./kept-files.js";
import { isNumbered, numbered } from "./numbering.js";
import { checkReplaceable, writeOutputFile } from "./output-file.js";

export interface ExportJob extends ClipPlan {
  /** A path, which may hold a frame number, or `STANDARD_OUTPUT`. */
  readonly output: string;
  readonly format: ExportFormat;
  readonly style: TextStyle;
  /** Of numbered frames, only every `of`th is written, starting with the `index`th. */
  readonly part: readonly [index: number, of: number];
}

export const STANDARD_OUTPUT = "-";

/** For a picture of a scene that has none of its own. Text keeps the terminal's. */
const PICTURE_BACKGROUND = fromHex(0x16161e);

const BLANK = "nothing shows from here; its faces may point away, so try --cull none or --yaw 180";

export async function exportScene(scene: Scene, input: Input, job: ExportJob, observer: LoadObserver): Promise<void> {
  const { output, format, style, part } = job;
  const background = job.settings.background ?? scene.background ?? (format.isText ? undefined : PICTURE_BACKGROUND);
  const view = openingView({ ...job.settings, background }, scene, input.name);
  const hasLegend = !format.isText && (view.colorBy !== undefined || view.version || view.printCheck);
  const kept = new KeptFiles(output === STANDARD_OUTPUT ? [] : await input.namedFiles());
  const encode = await format.load();
  const renderer = new Renderer();
  try {
    // A bar would be drawn into the middle of text that goes to the same terminal.
    const isBesideText = output === STANDARD_OUTPUT && process.stdout.isTTY;
    const progress = async (fraction: number): Promise<void> =>
      isBesideText ? undefined : observer.progress(fraction);
    await renderer.prepare(scene, { progress: () => progress(0) }, sceneOptions(view, scene));
    if (job.settings.detail === "auto") await renderer.prepareDetail(scene);
    const shot = filmScene(renderer, { scene, view }, job, progress, observer.warn);
    const film = shot.writeText && !format.isText ? (await import("./lettering.js")).withLettersDrawn(shot) : shot;
    const checked =
      film.frames === 1 ? warningIfBlank(film, background, () => observer.warn(`${input.name}: ${BLANK}`)) : film;
    const clip = hasLegend ? (await import("./legend.js")).withLegend(checked, { scene, view }) : checked;
    if (output === STANDARD_OUTPUT) {
      for await (const chunk of encode(clip, style, observer.warn)) if (!(await writeOutput(chunk))) break;
    } else if (isNumbered(output)) {
      for (const frame of framesOf(part, clip.frames)) checkReplaceable(numbered(output, frame), kept);
      for (const frame of framesOf(part, clip.frames)) {
        await writeOutputFile(numbered(output, frame), encode(singleFrame(clip, frame), style, observer.warn));
      }
    } else {
      checkReplaceable(output, kept);
      await writeOutputFile(output, encode(clip, style, observer.warn));
    }
  } finally {
    renderer.dispose();
  }
}

function warningIfBlank(clip: Clip, background: ClipPlan["settings"]["background"], warn: () => void): Clip {
  const hex = background && background !== "transparent" ? toHex(background) : undefined;
  const draw: Clip["draw"] = async (frame) => {
    const picture = await clip.draw(frame);
    const [red, green, blue, alpha] = picture.pixelAt(0, 0);
    const isBackground = alpha === 0 || pack(red, green, blue) === hex;
    if (isBackground && picture.pixels.every((pixel) => pixel === picture.pixels[0])) warn();
    return picture;
  };
  return { ...clip, draw };
}

function* framesOf([index, of]: ExportJob["part"], frames: number): Generator<number> {
  for (let frame = index - 1; frame < frames; frame += of) yield frame;
}
