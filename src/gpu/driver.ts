// The GPU is driven from a process of its own. A driver may print to the terminal or abort, and can do neither from there.
import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import { type Calls, GpuError, type Reply, type Request } from "./messages.js";

/** A process that has work and says nothing for this long is taken to have hung. Compiling is the slowest step. */
const MOST_SILENT_SECONDS = 180;

const { resolve } = createRequire(import.meta.url);

interface Waiting {
  resolve(result: never): void;
  reject(error: unknown): void;
  onProgress?(fraction: number): void | Promise<void>;
}

export class GpuDriver {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;
  #silence: NodeJS.Timeout | undefined;
  #failure: GpuError | undefined;

  constructor() {
    try {
      resolve("webgpu");
    } catch {
      throw new GpuError(
        'the "webgpu" package is not installed; install it beside rastty, as with: npm install -g webgpu',
      );
    }
    // Detached, so that Ctrl+C and Ctrl+Z reach only the program. It ends when the channel closes.
    this.#child = fork(resolve("#dist/gpu-worker.js"), {
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
      detached: process.platform !== "win32",
    });
    this.#child
      .on("message", (reply: Reply) => this.#receive(reply))
      .on("error", ({ message }) => this.end(`the GPU's process failed (${message})`))
      .on("exit", (code, signal) => this.end(`the GPU's driver crashed (${signal ?? `exit status ${code}`})`));
  }

  /** The argument is copied before this returns. If `onProgress` throws, the call is given up with that error. */
  call<Name extends keyof Calls>(
    call: Name,
    argument?: Parameters<Calls[Name]>[0],
    onProgress?: Waiting["onProgress"],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject, onProgress });
      this.#send({ id, call, argument });
      this.#watch();
    });
  }

  /** Calls that are under way, and any later ones, fail for this reason. */
  end(reason: string): void {
    this.#failure ??= new GpuError(reason);
    for (const { reject } of this.#waiting.values()) reject(this.#failure);
    this.#waiting.clear();
    this.#watch();
    this.#child.kill("SIGKILL");
  }

  #send(request: Request): void {
    // A write fails only if the process has ended, and its exit tells why.
    this.#child.send?.(request, () => {});
  }

  #receive(reply: Reply): void {
    const waiting = this.#waiting.get(reply.id);
    if ("progress" in reply) void this.#report(reply.id, reply.progress);
    else if ("result" in reply) waiting?.resolve(reply.result as never);
    else if (reply.isFatal) this.end(reply.error);
    else waiting?.reject(new GpuError(reply.error, false));
    if (!("progress" in reply)) this.#waiting.delete(reply.id);
    this.#watch();
  }

  async #report(id: number, fraction: number): Promise<void> {
    const waiting = this.#waiting.get(id);
    try {
      await waiting?.onProgress?.(fraction);
    } catch (error) {
      waiting?.reject(error);
      this.#send({ id, call: "cancel" });
    }
  }

  /** The timer keeps the program alive while it waits, and nothing does while the GPU is idle. */
  #watch(): void {
    this.#child.unref();
    this.#child.channel?.unref();
    clearInterval(this.#silence);
    if (this.#waiting.size === 0) return;
    // Counted in ticks, so that time for which the program was suspended is left out.
    let seconds = 0;
    this.#silence = setInterval(() => ++seconds > MOST_SILENT_SECONDS && this.end("the GPU stopped answering"), 1000);
  }
}
