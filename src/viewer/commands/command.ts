// What the user can do, and what a feature offers them. None of this is loaded until the first frame has been shown.

import type { Vec2 } from "../../math/vec2.js";
import type { Viewport } from "../../scene/camera.js";
import type { TextStyle } from "../../terminal/cells.js";
import type { ScreenFormat } from "../frames/cell-viewport.js";
import type { TakeTurn } from "../frames/frame-loop.js";
import type { Parser } from "../options/parsers.js";
import type { LiveView } from "../state/live-view.js";
import type { ViewerState } from "../state/state.js";
import type { LegendLine } from "../text/legend.js";
import type { Line } from "../text/spans.js";
import type { StatusItem } from "../text/status.js";
import type { Shot } from "../view/feature.js";
import type { Click } from "./click.js";
import type { OpenPanel } from "./open-panel.js";

/** What a command acts on. */
export interface ViewerContext {
  readonly state: ViewerState;
  readonly screen: ScreenFormat;
  readonly host: ViewerHost;
  readonly panel: OpenPanel;
  /** All that this viewer has. */
  readonly controls: readonly Controls[];
  readonly commands: readonly Command[];
  /** Runs a command that is given as text. It throws if the line is wrong or does not apply, and slow work may reject. */
  run(line: string): Promise<unknown> | undefined;
}

export interface Context extends ViewerContext {
  readonly live: LiveView;
  /** 1 for a tap, and less for each repeat of a held key. */
  readonly strength: number;
  /** What is under the mouse or, for a key, in the middle of the picture. */
  readonly click: Click;
}

interface CommandOn<Where> {
  /** As it is typed. */
  readonly name: string;
  /** What it does, in plain words. */
  readonly help: string;
  /** As blessed names them, where `S-` is Shift and `C-` is Ctrl; or `click` and `double-click`. */
  readonly keys?: readonly string[];
  readonly argument?: Parser<unknown>;
  /** Values to offer for the argument, where its parser does not list them. */
  completions?(context: Where, typed: string): readonly string[];
  /** Whether it is among the few that the help shows first, when it applies. */
  readonly isSuggested?: boolean | ((context: Context) => boolean);
  /** True if it applies now. If not, it may give the reason, for the user. A key runs the first of its commands that applies. */
  when?(context: Where): boolean | string;
  /** If it returns text, at once or as a promise, the user is told that. */
  run(context: Where, argument: never): unknown;
}

/** Most commands need an open model. Their keys are kept while one loads. */
export type Command =
  | (CommandOn<Context> & { readonly needsNoModel?: undefined })
  | (CommandOn<ViewerContext> & { readonly needsNoModel: true });

/** Text at a pixel of the picture. */
export interface Mark {
  readonly at: Vec2;
  readonly text: string;
  readonly style: TextStyle;
  /** The middle of the text is at the pixel, rather than its start. */
  readonly isCentered?: boolean;
}

/** By the name of the setting. A list is an option that is repeated. */
export type PrintedSettings = Record<string, string | number | boolean | readonly string[] | undefined>;

/** A feature's commands and text. Each function is asked in every frame, and gives nothing while the feature is off. */
export interface Controls {
  readonly commands: readonly Command[];
  /** Lines at the top left. */
  reading?(live: LiveView): Line[];
  /** What the picture's colours mean. Exports show this and the marks too. */
  legend?(shot: Shot): LegendLine[];
  marks?(shot: Shot, viewport: Viewport): Mark[];
  status?(live: LiveView): StatusItem | undefined;
  /** The settings that give its part of a view, where they are not simply the values of its fields. */
  printed?(shot: Shot): PrintedSettings;
}

/** What a viewer asks of whoever runs it. Where an ability is missing, its command does not apply. */
export interface ViewerHost {
  /** All of a viewer's work goes through this, so that viewers can share a thread fairly. */
  readonly takeTurn?: TakeTurn;
  /** The commands that read and write the user's files. */
  loadFileControls?(): Promise<Controls[]>;
  suspend?(): void;
  /** Others follow this viewer. */
  readonly presents?: boolean;
  /** This viewer is one of those that follow another. */
  readonly follows?: boolean;
  /** Those that only this host has. */
  readonly controls?: Controls;
  /** Is called before each key or click is acted on, with the name of a key. Returns true to keep it from the viewer. */
  onInput?(key: string | undefined): unknown;
}

export const hasOtherInputs = ({ state }: ViewerContext): true | string =>
  state.playlist.length > 1 || "there is only one input";
