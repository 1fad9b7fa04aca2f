import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { OuterTerminal } from "../terminal/traits.js";

// What the programs between rastty and its terminal know, and no escape sequence can find out.

const PATIENCE_MS = 1000;
const FORMATS = [
  "client_cell_width",
  "client_cell_height",
  "client_termfeatures",
  "client_termtype",
  "allow-passthrough",
  "SSH_CONNECTION",
];

/** Undefined if it cannot be run, or fails. */
const outputOf = (program: string, ...args: string[]): Promise<string | undefined> =>
  promisify(execFile)(program, args, { timeout: PATIENCE_MS }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );

/** Whether this machine's mosh is older than 1.4, and so garbles 24-bit colour. Its replies are the same in all versions. */
export const isMoshOld = async (): Promise<boolean> =>
  /\(mosh 1\.[0-3]\./.test((await outputOf("mosh-server", "--version")) ?? "");

/** The terminal outside tmux. Undefined where tmux cannot be asked, as when it runs on another machine. */
export async function askTmux(): Promise<OuterTerminal | undefined> {
  const { TMUX, TMUX_PANE } = process.env;
  const question = ["-p", ...(TMUX_PANE ? ["-t", TMUX_PANE] : []), FORMATS.map((name) => `#{${name}}`).join("|")];
  const answer = TMUX && (await outputOf("tmux", "display-message", ...question));
  if (!answer) return undefined;
  const [width, height, features = "", name, passthrough, connection] = answer.split("|");
  return {
    name,
    cell: { width: Number(width), height: Number(height) },
    sixel: features.split(",").includes("sixel"),
    // Before 3.3 there was no such option, and everything was passed on.
    passesOn: !/^(0|off)$/.test(passthrough),
    isRemote: Boolean(connection),
  };
}
