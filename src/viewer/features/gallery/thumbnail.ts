// One small picture of a scene, drawn in the same way on any thread.

import type { Color } from "../../../image/color.js";
import { Framebuffer } from "../../../image/framebuffer.js";
import type { DrawObserver } from "../../../render/drawing.js";
import { drawInSteps } from "../../../render/refinement.js";
import type { Viewport } from "../../../scene/camera.js";
import type { Scene } from "../../../scene/scene.js";
import type { SourceLocation } from "../../../scene/source.js";
import type { ViewSettings } from "../../options/table.js";
import type { ViewerState } from "../../state/state.js";
import { framed } from "../../view/fit.js";
import { Input } from "../../view/input.js";
import { openingShot } from "../../view/opening.js";
import { drawPanes } from "../../view/panes.js";

/** How thumbnails are to look. It is plain data. */
export interface ThumbnailStyle {
  readonly viewport: Viewport;
  readonly backdrop: Color | undefined;
  readonly settings: ViewSettings;
}

/** A picture, or why there is none. `version` tells the file that it was made from from a later one. */
export interface Thumbnail {
  readonly pixels?: Uint32Array;
  readonly failure?: string;
  readonly version?: string;
}

/**
 * Opens a file and draws it, unless `knownVersion` is still the latest. It calls `onBegun` once it has read any archive:
 * the time from there on is the model's own. After a model that `wasLarge`, the thread holds much memory.
 */
export type ThumbnailOf = (
  location: SourceLocation,
  style: ThumbnailStyle,
  knownVersion: string | undefined,
  onBegun: () => void,
) => Promise<(Thumbnail & { readonly wasLarge?: boolean }) | undefined>;

const STEP_MS = 5;
/** A picture of fewer pixels than this gets more samples in each, or thin parts would fall between them. */
const TINY_PIXELS = 4096;
/** For a picture that is path-traced: the most paths for a pixel, and about the most for all of them. */
const PATHS = { most: 128, inAll: 400_000 };

/** The settings that suit every model, and leave all of it in sight. */
export function thumbnailSettings(settings: ViewSettings): ViewSettings {
  const { mode, yaw, pitch, fov, ortho, up, background, cull, ao, outline } = settings;
  return { mode, yaw, pitch, fov, ortho, up, background, cull, ao, outline };
}

export async function drawThumbnail(
  { renderer, features }: Pick<ViewerState, "renderer" | "features">,
  scene: Scene,
  { viewport, backdrop, settings }: ThumbnailStyle,
  observer: DrawObserver,
): Promise<Uint32Array> {
  const picture = new Framebuffer(viewport.width, viewport.height);
  const aa = picture.pixels.length < TINY_PIXELS ? 4 : 2;
  const opening = openingShot(features, Input.of(scene), { ...settings, aa, device: "cpu" });
  const shot = framed(opening, viewport, settings, { time: 0 });
  // Paths are traced even here, since a scene that its own surfaces light is nearly black in any other mode.
  const rounds = Math.max(1, Math.min(PATHS.most, PATHS.inAll / picture.pixels.length) / aa ** 2);
  const drawn = { pixelAspect: viewport.pixelAspect, backdrop, options: { samples: Math.round(rounds) * aa ** 2 } };
  const pacing = { stepMs: STEP_MS, ...observer };
  await drawPanes(shot, picture, drawn, (frame, options) => drawInSteps(renderer, frame, options, pacing));
  return picture.pixels;
}
