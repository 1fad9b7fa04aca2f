import { fstatSync } from "node:fs";
import { isComparing, joinInputs } from "../hosts/sequences.js";
import { listWithTalks } from "../hosts/shown-inputs.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { UsageError } from "./command.js";

export interface LaunchOptions extends ViewSettings {
  readonly watch?: boolean;
  readonly listen?: string;
  readonly root?: readonly string[];
  readonly define?: readonly string[];
  readonly size?: readonly [columns: number, rows: number];
}

/** Opens the viewer or, where standard output is not a terminal that can move its cursor, prints one frame of the first input. */
export async function launchViewer(args: readonly string[], options: LaunchOptions): Promise<void> {
  const { watch, listen, size, root: roots, define, ...settings } = options;
  const hasScreen = process.stdout.isTTY && process.env.TERM !== "dumb";
  if (hasScreen && size) {
    throw new UsageError("the viewer fills the window; for one frame of that --size, use: rastty render INPUT -o -");
  }
  if (watch && settings.sequence)
    throw new UsageError("--watch shows one model at a time, so it cannot go with --sequence");
  if (!hasScreen) {
    if (listen !== undefined) throw new UsageError("--listen drives the viewer, and standard output is not a terminal");
    const listed = await listWithTalks(args, { roots, define });
    const inputs =
      settings.sequence || settings.time !== undefined || isComparing(settings)
        ? await joinInputs(listed, args, settings)
        : listed;
    const { exportInput } = await import("./export.js");
    await exportInput(inputs[0], { ...settings, output: "-", size });
    if (isSshWithoutTerminal()) console.error("rastty: this is one frame; for the viewer, log in with ssh -t");
    return;
  }
  const { runLocalViewer } = await import("../hosts/local.js");
  process.exitCode = await runLocalViewer(args, settings, { watch, listen, roots, define });
}

/** As in `ssh host rastty`, unless the frame was sent to a file there. */
function isSshWithoutTerminal(): boolean {
  const { env, stdout, stderr } = process;
  return Boolean(env.SSH_CONNECTION) && !env.SSH_TTY && !stderr.isTTY && !fstatSync(stdout.fd).isFile();
}
