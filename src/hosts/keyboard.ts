import { openSync } from "node:fs";
import { ReadStream } from "node:tty";

/** Standard input may be bringing the model. */
export function openKeyboard(): ReadStream {
  if (process.stdin.isTTY) return process.stdin;
  try {
    return new ReadStream(openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r+"));
  } catch (cause) {
    throw new Error("there is no terminal to read keys from; `rastty render` needs none", { cause });
  }
}
