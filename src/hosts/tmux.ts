import { execFile } from "node:child_process";
import { promisify } from "node:util";

const PATIENCE_MS = 1000;

/**
 * Whether the terminal outside tmux shows sixels, which no escape sequence can find out. tmux passes them on only if it
 * knows that, and the size of a cell. Undefined where tmux cannot be asked, as when it runs on another machine.
 */
export async function tmuxShowsSixel(): Promise<boolean | undefined> {
  if (!process.env.TMUX) return undefined;
  try {
    const question = ["display-message", "-p", "#{client_cell_width},#{client_termfeatures}"];
    const { stdout } = await promisify(execFile)("tmux", question, { timeout: PATIENCE_MS });
    const [cellWidth, ...features] = stdout.trim().split(",");
    return Number(cellWidth) > 0 && features.includes("sixel");
  } catch {
    return undefined;
  }
}
