import { existsSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** On Linux, files here are shared memory. */
const SHARED_MEMORY = "/dev/shm";
/** A terminal deletes only files that have this in their name. */
const MARK = "tty-graphics-protocol";
/** A terminal that leaves this many unread is not reading them. */
const MOST_UNREAD = 8;

/** Pictures on their way to a terminal on this machine, which deletes each file as it reads it. */
export class ImageFiles {
  #unread: string[] = [];

  /** Returns the file's path, or nothing if the picture must go some other way. */
  readonly write = (bytes: Uint8Array): string | undefined => {
    this.#unread = this.#unread.filter((file) => existsSync(file));
    if (this.#unread.length >= MOST_UNREAD) return undefined;
    const file = path.join(
      existsSync(SHARED_MEMORY) ? SHARED_MEMORY : tmpdir(),
      `${MARK}-rastty-${Math.random().toString(36).slice(2)}`,
    );
    try {
      writeFileSync(file, bytes, { flag: "wx", mode: 0o600 });
    } catch {
      // A full disk leaves part of the file.
      if (existsSync(file)) rmSync(file, { force: true });
      return undefined;
    }
    this.#unread.push(file);
    return file;
  };

  /** Deletes those that the terminal has not. */
  readonly clear = (): void => {
    for (const file of this.#unread.splice(0)) rmSync(file, { force: true });
  };
}
