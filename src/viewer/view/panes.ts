// A picture that is divided into panes, each with a shot of its own.

import type { Color } from "../../image/color.js";
import { Framebuffer } from "../../image/framebuffer.js";
import type { Vec2 } from "../../math/vec2.js";
import type { RenderOptions } from "../../render/options.js";
import type { Camera, Viewport } from "../../scene/camera.js";
import { orbitCamera } from "../../scene/orbit.js";
import type { Scene } from "../../scene/scene.js";
import type { Pane, Shot } from "./feature.js";
import { hooksOf } from "./hooks.js";
import { frameOptions } from "./render-options.js";

/** A pane in a picture of some size. */
export interface PlacedPane extends Pick<Pane, "name" | "nameAt" | "guides" | "labels"> {
  readonly shot: Shot;
  /** Its top left pixel. */
  readonly corner: Vec2;
  readonly viewport: Viewport;
}

/** Those of the first feature that has any, or else one for each mode that a script compares. */
export function panesOf(shot: Shot, viewport: Viewport = { width: 1, height: 1 }): Pane[] | undefined {
  for (const divide of hooksOf(shot.features.all, "panes")) {
    const panes = divide(shot, viewport);
    if (panes) return panes;
  }
  return shot.view.paneModes?.map((mode, at, { length }) => ({
    name: mode,
    changes: { mode },
    area: [at / length, 0, (at + 1) / length, 1],
  }));
}

export const hasPanes = (shot: Shot): boolean => panesOf(shot) !== undefined;

/** A picture that is not divided is one pane, with no name. */
export function placePanes(shot: Shot, viewport: Viewport): PlacedPane[] {
  const { width, height, pixelAspect } = viewport;
  const placed = panesOf(shot, viewport)?.map(({ area, changes, ...rest }): PlacedPane => {
    const [left, top, right, bottom] = area.map((fraction, at) => Math.round(fraction * (at % 2 ? height : width)));
    return {
      ...rest,
      shot: { ...shot, view: { ...shot.view, ...changes } },
      corner: [left, top],
      viewport: { width: right - left, height: bottom - top, pixelAspect },
    };
  });
  const shown = placed?.filter((pane) => pane.viewport.width > 0 && pane.viewport.height > 0) ?? [];
  return shown.length > 0 ? shown : [{ name: "", shot, corner: [0, 0], viewport }];
}

/** The one that holds a pixel. */
export function paneAt(shot: Shot, viewport: Viewport, [x, y]: Vec2): PlacedPane {
  const panes = placePanes(shot, viewport);
  const holds = ({ corner: [left, top], viewport: { width, height } }: PlacedPane): boolean =>
    x >= left && x < left + width && y >= top && y < top + height;
  return panes.find(holds) ?? panes[0];
}

/** What a picture is drawn with, besides its shot. */
export interface Drawn {
  readonly pixelAspect?: number;
  /** The colour behind the picture, where that is known. */
  readonly backdrop?: Color;
  /** These overrule the shot's. */
  readonly options?: RenderOptions;
}

/** Calls `draw` for each pane that has some of the options' `rows`, and puts the results together. */
export async function drawPanes(
  whole: Shot,
  picture: Framebuffer,
  { pixelAspect, backdrop, options: given }: Drawn,
  draw: (frame: readonly [Scene, Camera, Framebuffer], options: RenderOptions) => Promise<unknown>,
): Promise<void> {
  for (const load of hooksOf(whole.features.all, "loadPanes")) {
    const loading = load(whole.view);
    if (loading) await loading;
  }
  const { width, height } = picture;
  const [first, end] = given?.rows ?? [0, height];
  for (const { shot, corner, viewport, guides } of placePanes(whole, { width, height, pixelAspect })) {
    const [left, top] = corner;
    const rows = [Math.max(0, first - top), Math.min(viewport.height, end - top)] as const;
    if (rows[0] >= rows[1]) continue;
    const options = Object.assign(await frameOptions(shot, viewport, backdrop), given, given?.rows && { rows });
    if (guides) Object.assign(options, { guides: [...(options.guides ?? []), ...guides] });
    const isWhole = viewport.width === width && viewport.height === height;
    const pane = isWhole ? picture : new Framebuffer(viewport.width, viewport.height);
    await draw([shot.scene, orbitCamera(shot.view.orbit), pane], options);
    for (let y = rows[0]; !isWhole && y < rows[1]; y++) {
      picture.pixels.set(pane.pixels.subarray(y * pane.width, (y + 1) * pane.width), (top + y) * width + left);
    }
  }
}

/** How many squares to a row make them largest in a rectangle. Of equally good answers, the one with the fewest rows. */
export function bestAcross(count: number, width: number, height: number): number {
  const sideAt = (across: number): number => Math.min(width / across, height / Math.ceil(count / across));
  let best = 1;
  for (let across = 2; across <= count; across++) if (sideAt(across) >= sideAt(best)) best = across;
  return best;
}
