import { spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";
import { RASTTY } from "./paths.js";

export interface RunOptions {
  cwd?: string;
  /** Added to the environment; undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Standard input, which is empty otherwise. */
  input?: string | Uint8Array;
}

const DESCRIBES_TERMINAL = /^(TERM|COLORTERM|NO_COLOR|FORCE_COLOR|CI|TMUX|KITTY_|COLUMNS|LINES|FZF_|SSH_)/;

/** The environment without what it says about the terminal that the tests themselves run in. */
export function environment(changes: NodeJS.ProcessEnv = {}): Record<string, string> {
  const neutral = Object.entries(process.env).filter(([name]) => !DESCRIBES_TERMINAL.test(name));
  const all = { ...Object.fromEntries(neutral), LANG: "C.UTF-8", ...changes };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as Record<string, string>;
}

/** Runs a program to its end, with pipes and no terminal. `bytes` is standard output as it came. */
export async function run(command: string, args: string[], { cwd, env, input }: RunOptions = {}) {
  const child = spawn(command, args, { cwd, env: environment(env) });
  // A program may well end without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const [bytes, stderr, [status]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, "close")]);
  return { status: status as number | null, stdout: bytes.toString(), stderr, bytes };
}

/** Runs the built command line. */
export const rastty = (args: string[], options?: RunOptions) => run(process.execPath, [RASTTY, ...args], options);
