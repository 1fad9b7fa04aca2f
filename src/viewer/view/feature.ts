// What a feature adds to a view and to its picture. Its commands and its text are in `commands/command.ts`.

import type { Color } from "../../image/color.js";
import type { Vec2 } from "../../math/vec2.js";
import type { Vec3 } from "../../math/vec3.js";
import type { Vec4 } from "../../math/vec4.js";
import type { Guide } from "../../render/options.js";
import type { Viewport } from "../../scene/camera.js";
import type { Orbit } from "../../scene/orbit.js";
import type { PartLooks } from "../../scene/parts.js";
import type { Scene } from "../../scene/scene.js";
import type { AnyOption } from "../options/option.js";
import type { OptionValues, ViewSettings } from "../options/table.js";
import { VIEW_OPTIONS } from "../options/table.js";
import type { Input } from "./input.js";
import type { View } from "./view.js";

/** A scene and a view of it: all that a picture is drawn from. It can be drawn at any later time, whole or in parts. */
export interface Shot {
  readonly input: Input;
  /** The input's scene at the view's time. */
  readonly scene: Scene;
  readonly view: View;
  readonly features: Features;
  /** Grows when the picture must be drawn afresh though the scene and the view are the same objects. */
  readonly revision?: number;
  /** With this, a slow analysis is left out of the picture, and this is called when it ends. Without, it is waited for. */
  readonly onAnalysis?: (error?: Error) => void;
}

/** A part of the picture that is drawn from a shot of its own. */
export interface Pane {
  readonly name: string;
  /** The middle of its name, as fractions of the pane. By default that is at the top. */
  readonly nameAt?: Vec2;
  /** As fractions of the picture. */
  readonly area: readonly [left: number, top: number, right: number, bottom: number];
  /** How its view differs from the whole picture's. */
  readonly changes?: Partial<View>;
  /** Lines and text that only this pane has, in the world. */
  readonly guides?: readonly Guide[];
  readonly labels?: readonly { readonly at: Vec3; readonly text: string; readonly color?: Color }[];
}

export type Reasons = { readonly [Name in keyof ViewSettings]?: string | false };

/** All of this is loaded before the first frame. What several features give is added up, so none overwrites another. */
export interface Feature<Options = Readonly<Record<string, AnyOption>>> {
  readonly options: Options;
  /** The effect of settings that depend on the camera or on other options. It throws if they do not suit the scene. */
  applied?(settings: ViewSettings, shot: Shot): Partial<View>;
  /** Why its settings would have no effect on a shot, for those that would not. */
  unused?(shot: Shot): Reasons;
  /** The scene to show in place of the one that the input has. */
  scene?(scene: Scene, view: View): Scene | undefined;
  /** Divides the picture. Each pane is drawn with what all of the features give for its own shot. */
  panes?(shot: Shot, viewport: Viewport): Pane[] | undefined;
  /** Loads the code that lays out its panes, if a view needs that. Each picture waits for it. */
  loadPanes?(view: View): Promise<void> | undefined;
  /** The orbit that fills the picture, where the feature frames its panes itself. */
  fitted?(shot: Shot): Orbit | undefined;
  /** Which parts it hides or moves. The same choices must give the same object. */
  layout?(shot: Shot): PartLooks | undefined;
  /** The same with its tints, if it has any. */
  looks?(shot: Shot): PartLooks | undefined;
  /** What lies behind it is cut away. */
  clipPlane?(view: View): Vec4 | undefined;
  needsFullDetail?(view: View): boolean;
  /** `behind` is the colour behind the picture, where that is known. */
  guides?(shot: Shot, viewport: Viewport, behind: Color | undefined): Guide[] | Promise<Guide[]>;
}

export type FieldRow = readonly [name: keyof OptionValues, row: AnyOption];

/** The features that a viewer has, and all of the options: the core's and theirs. */
export class Features {
  /** The rows that are settings, and those that are fields of `View`. */
  readonly settings: readonly (readonly [name: keyof ViewSettings, row: AnyOption])[];
  readonly fields: readonly FieldRow[];

  constructor(readonly all: readonly Feature[]) {
    const rows = [VIEW_OPTIONS, ...all.map(({ options }) => options)].flatMap(Object.entries);
    this.settings = rows.filter(([, { flag }]) => flag) as [keyof ViewSettings, AnyOption][];
    this.fields = rows.filter(([, { initial }]) => initial) as [keyof OptionValues, AnyOption][];
  }

  /** The rows in which two views differ. */
  differences(a: View, b: View): FieldRow[] {
    return this.fields.filter(([name]) => a[name] !== b[name]);
  }

  /** The values that a picture depends on, to tell whether it must be drawn again. */
  drawnValues(view: View): unknown[] {
    return [view.orbit, ...this.fields.map(([name, { isNotDrawn }]) => isNotDrawn || view[name])];
  }
}

/** A view's values for some rows. */
export function valuesIn(view: View, rows: readonly FieldRow[]): Partial<View> {
  return Object.fromEntries(rows.map(([name]) => [name, view[name]]));
}
