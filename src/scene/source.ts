import type { TextureBudget } from "../image/texture-budget.js";
import type { Scene } from "./scene.js";

/** How a load talks to whoever waits for it. */
export interface LoadObserver {
  /** Something is missing or unsupported, but the scene still shows. One line. */
  warn(message: string): void;
  /** Awaited every few milliseconds of work, with the fraction done. It may let events through, or throw to cancel. */
  progress(fraction: number): void | Promise<void>;
  /** Given by a viewer. A reader of a large file may call it with what there is to show so far, again and again. */
  readonly preview?: (scene: Scene) => void;
  /** The scene will only be measured, never drawn. Textures are found but not decoded: each is one white pixel. */
  readonly skipsPixels?: boolean;
  /** Another file is read straight after this one, so a thread that was slow to start should wait for it. */
  readonly hasNext?: boolean;
  /** Given where several models make up one scene. Without it, each model's textures have a budget of their own. */
  readonly textureBudget?: TextureBudget;
}

/** Plain data, from which another thread can open an input. */
export interface SourceLocation {
  /** A file, or a demo's name. */
  readonly path: string;
  readonly isDemo?: boolean;
  /** The model's path within the file, if that is an archive. */
  readonly entry?: string;
  /** Where a robot's packages are looked for. */
  readonly roots?: readonly string[];
}

/** An input that has not been opened yet: a file, standard input or a demo. */
export interface SceneSource {
  /** For display. It may begin with folders, to tell it from other inputs, and may hold any character. */
  readonly name: string;
  /** Only for an input that may be read freely: not standard input, a program to run, or what a server shows. */
  readonly location?: SourceLocation;
  /** Rejects with an error whose message is one line that names the file, the place and the cause. */
  open(observer: LoadObserver): Promise<Scene>;
}
