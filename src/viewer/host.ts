import type { Bitmap } from "../image/framebuffer.js";
import type { Scene } from "../scene/scene.js";

/** Runs a piece of work now, or when others have had their turn. */
export type TakeTurn = (work: () => void) => void;

/** What a viewer asks of whoever runs it. Where an ability is missing, its key does nothing and is not in the help. */
export interface ViewerHost {
  /** The user has quit or, with an error, the viewer cannot go on. It has disposed of itself. */
  closed(error?: Error): void;
  /** An attempt to open an input has ended, well or not. */
  tried?(opened: boolean): void;
  /** A line that the viewer has shown, which is worth keeping after it closes. It may hold any character. */
  warn?(message: string): void;
  /** The viewer has finished with a scene. A host that does not share its scenes has the renderer forget it. */
  release?(scene: Scene): void;
  /** Every frame and every run of events goes through this, so that viewers can share a thread fairly. */
  readonly takeTurn?: TakeTurn;
  /** The picture is still being drawn. Resolves to where it went. */
  savePicture?(picture: Promise<Bitmap>, inputName: string): Promise<string>;
  suspend?(): void;
}
