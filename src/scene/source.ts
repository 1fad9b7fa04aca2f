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
  /** Given where several models make up one scene. Without it, each model's textures have a budget of their own. */
  readonly textureBudget?: TextureBudget;
}

/** An input that has not been opened yet: a file, standard input or a demo. */
export interface SceneSource {
  /** For display: it holds no folder, but may hold any character. */
  readonly name: string;
  /** Rejects with an error whose message is one line that names the file, the place and the cause. */
  open(observer: LoadObserver): Promise<Scene>;
}
