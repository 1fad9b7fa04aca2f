// Under a limit on address space, Node needs settings that it takes only as it starts. So the command runs in a second
// process, and the first stays to pass on signals, and to tidy up if V8 aborts the second for want of memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fstatSync, writeSync } from "node:fs";
import { constants } from "node:os";
import { PAGE_BYTES } from "../kernel/memory.js";
import { addressRoom, outOfMemory } from "../threads/address-space.js";
import { openKeyboard } from "./keyboard.js";
import { ENDING_SIGNALS } from "./signals.js";
import { NO_GUARD_REGIONS, SUPERVISED } from "./supervision.js";

/**
 * Each WebAssembly memory reserves all that it could grow to, even if that leaves V8's heap nothing, and one flag caps
 * them all. A folder of mixed models needs the kernel's and three or four decoders' at once.
 */
const ROOM_FOR_ONE_MEMORY = 1 / 6;
/** What V8 and the C++ library end a process with when they cannot have memory. */
const ABORTS = ["SIGABRT", "SIGTRAP", "SIGILL"];
/** A terminal signals both processes, and a second signal straight away would cut the tidying short. */
const PASS_ON_AFTER_MS = 100;
/** Asks where the cursor is. Terminals answer in order and the viewer never asks this, so no answer follows this one. */
const LAST_QUESTION = { text: "\x1b[6n", answer: /\[\d+;\d+R/, waitMs: 2000 };

/** Runs this command line again, and ends as that run ends. */
export async function relaunch(): Promise<void> {
  const pages = Math.min(65536, Math.floor((ROOM_FOR_ONE_MEMORY * addressRoom()) / PAGE_BYTES));
  const flags = [...process.execArgv, NO_GUARD_REGIONS, `--wasm-max-mem-pages=${pages}`];
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], {
    stdio: [...namedDescriptors(), "ipc"],
    // glibc would reserve 64 MB for each thread that allocates.
    env: { ...process.env, MALLOC_ARENA_MAX: "1", [SUPERVISED]: "1" },
  });
  let restoration = "";
  child.on("message", (text: string) => {
    restoration = text;
  });
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => setTimeout(() => child.kill(signal), PASS_ON_AFTER_MS).unref());
  }

  const [status, signal] = (await once(child, "close")) as [number | null, NodeJS.Signals | null];
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
  const restores = restoration !== "" && signal !== "SIGHUP";
  if (restores) await restoreTerminal(restoration);
  if (signal && ABORTS.includes(signal)) throw new Error(outOfMemory("Node could not go on"));
  // Node puts echo and line editing back as this process exits, but not if it dies of the signal too.
  if (signal && restores) console.error(`rastty: ended by ${signal}`);
  else if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
}

/** Answers to the dead viewer's queries are read here, or they would land on the shell's prompt. */
async function restoreTerminal(restoration: string): Promise<void> {
  const keyboard = openKeyboard().setRawMode(true);
  writeSync(1, restoration + LAST_QUESTION.text);
  await new Promise<unknown>((resolve) => {
    let received = "";
    setTimeout(resolve, LAST_QUESTION.waitMs).unref();
    keyboard.on("error", resolve).on("end", resolve);
    keyboard.on("data", (bytes) => {
      received += bytes;
      if (LAST_QUESTION.answer.test(received)) resolve(undefined);
    });
  });
  keyboard.setRawMode(false).destroy();
}

/** The standard three, and any that the arguments name, as a shell's `<(command)` does. */
function namedDescriptors(): (number | "ignore")[] {
  const named = process.argv.flatMap((arg) => /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg)?.slice(1).map(Number) ?? []);
  const passed = [0, 1, 2, ...named.filter(isOpen)];
  return Array.from({ length: Math.max(...passed) + 1 }, (_, fd) => (passed.includes(fd) ? fd : "ignore"));
}

function isOpen(fd: number): boolean {
  try {
    return Boolean(fstatSync(fd));
  } catch {
    return false;
  }
}
