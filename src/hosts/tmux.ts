import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { OuterTerminal } from "../terminal/traits.js";

const PATIENCE_MS = 1000;
const FORMATS = [
  "client_cell_width",
  "client_cell_height",
  "client_termfeatures",
  "client_termtype",
  "allow-passthrough",
  "SSH_CONNECTION",
];

/**
 * What tmux knows of the terminal outside it, which no escape sequence can find out. Undefined where tmux cannot be
 * asked, as when it runs on another machine.
 */
export async function askTmux(): Promise<OuterTerminal | undefined> {
  const { TMUX, TMUX_PANE } = process.env;
  if (!TMUX) return undefined;
  try {
    const question = ["-p", ...(TMUX_PANE ? ["-t", TMUX_PANE] : []), FORMATS.map((name) => `#{${name}}`).join("|")];
    const { stdout } = await promisify(execFile)("tmux", ["display-message", ...question], { timeout: PATIENCE_MS });
    const [width, height, features, name, passthrough, connection] = stdout.trim().split("|");
    return {
      name,
      cell: { width: Number(width), height: Number(height) },
      sixel: features.split(",").includes("sixel"),
      // Before 3.3 there was no such option, and everything was passed on.
      passesOn: !/^(0|off)$/.test(passthrough),
      isRemote: Boolean(connection),
    };
  } catch {
    return undefined;
  }
}
