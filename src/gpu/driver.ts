// The GPU is driven from a process of its own. A driver may print to the terminal or abort, and can do neither from there.
import { type ChildProcess, fork } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { type Calls, GpuError, type GpuReply, type GpuRequest } from "./messages.js";
import { READ_BACK_FD, receiveBytes } from "./read-back.js";

/** A process that has work and says nothing for this long is taken to have hung. Compiling is the slowest step. */
const MOST_SILENT_SECONDS = 180;

const { resolve } = createRequire(import.meta.url);

export interface Listener {
  /** If it throws, the call is given up with that error. */
  onProgress?(fraction: number): void | Promise<void>;
  /** What the call reads back fills these, one after another. */
  readonly into?: readonly Uint8Array[];
}

interface Waiting extends Pick<Listener, "onProgress"> {
  resolve(result: never): void;
  reject(error: unknown): void;
  readonly unfilled: Uint8Array[];
  answer?: { readonly result: unknown };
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
      stdio: ["ignore", "ignore", "ignore", "ipc", "pipe"],
      serialization: "advanced",
      detached: process.platform !== "win32",
    });
    this.#child
      .on("message", (reply: GpuReply) => this.#receive(reply))
      .on("error", ({ message }) => this.end(`the GPU's process failed (${message})`))
      .on("exit", (code, signal) => this.end(`the GPU's driver crashed (${signal ?? `exit status ${code}`})`));
    // Undefined if the process could not be started, which its `error` event then tells.
    const pipe = this.#child.stdio?.[READ_BACK_FD] as Socket | undefined;
    if (pipe) receiveBytes(pipe, (id, piece) => this.#fill(id, piece));
    for (const handle of [this.#child, this.#child.channel, pipe?.on("error", () => {})]) handle?.unref();
  }

  /** The argument is copied before this returns. */
  call<Name extends keyof Calls>(
    call: Name,
    argument?: Parameters<Calls[Name]>[0],
    { onProgress, into = [] }: Listener = {},
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject, onProgress, unfilled: [...into] });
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

  #send(request: GpuRequest): void {
    // A write fails only if the process has ended, and its exit tells why.
    this.#child.send?.(request, () => {});
  }

  #receive(reply: GpuReply): void {
    const waiting = this.#waiting.get(reply.id);
    if ("progress" in reply) void this.#report(reply.id, reply.progress);
    else if ("error" in reply && reply.isFatal) this.end(reply.error);
    else if ("error" in reply) this.#take(reply.id)?.reject(new GpuError(reply.error, false));
    else if (waiting) waiting.answer = reply;
    this.#resolveIfComplete(reply.id);
    this.#watch();
  }

  #fill(id: number, piece: Uint8Array): void {
    const unfilled = this.#waiting.get(id)?.unfilled;
    if (!unfilled) return;
    unfilled[0].set(piece);
    unfilled[0] = unfilled[0].subarray(piece.length);
    if (unfilled[0].length === 0) unfilled.shift();
    this.#resolveIfComplete(id);
  }

  /** The answer and the bytes come by different ways, in either order. */
  #resolveIfComplete(id: number): void {
    const { answer, unfilled = [] } = this.#waiting.get(id) ?? {};
    if (answer && unfilled.length === 0) this.#take(id)?.resolve(answer.result as never);
  }

  #take(id: number): Waiting | undefined {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    this.#watch();
    return waiting;
  }

  async #report(id: number, fraction: number): Promise<void> {
    try {
      await this.#waiting.get(id)?.onProgress?.(fraction);
    } catch (error) {
      this.#take(id)?.reject(error);
      this.#send({ id, call: "cancel" });
    }
  }

  /** The timer keeps the program alive while it waits, and nothing does while the GPU is idle. */
  #watch(): void {
    clearInterval(this.#silence);
    if (this.#waiting.size === 0) return;
    // Counted in ticks, so that time for which the program was suspended is left out.
    let seconds = 0;
    this.#silence = setInterval(() => ++seconds > MOST_SILENT_SECONDS && this.end("the GPU stopped answering"), 1000);
  }
}
