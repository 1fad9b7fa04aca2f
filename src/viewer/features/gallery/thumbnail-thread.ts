import { on } from "node:events";
import type { Worker } from "node:worker_threads";
import { isOutOfMemory, outOfMemory } from "../../../threads/address-space.js";
import { startWorker } from "../../../threads/start-worker.js";
import type { Thumbnail, ThumbnailOrder, ThumbnailReply } from "./thumbnail.js";

/** A thread that opens files and draws them, one at a time. Ending it frees all that they took. */
export class ThumbnailThread {
  /** The milliseconds that it took to start, which tell how slow or busy the machine is. */
  startUpMs = 0;
  readonly #madeAt = performance.now();
  readonly #worker: Worker;
  readonly #ending = new AbortController();

  /** Undefined if the process has no room for one. */
  static start(): ThumbnailThread | undefined {
    const worker = startWorker("thumbnail-worker", {});
    return worker && new ThumbnailThread(worker);
  }

  private constructor(worker: Worker) {
    this.#worker = worker;
    worker.on("error", (error) => this.#ending.abort(error));
    worker.once("exit", () => this.#ending.abort(new Error("the thread that draws thumbnails has ended")));
  }

  get hasEnded(): boolean {
    return this.#ending.signal.aborted;
  }

  /** Undefined if the known version is still the latest. */
  async draw(order: ThumbnailOrder, onBegun: () => void): Promise<Thumbnail | undefined> {
    const { signal } = this.#ending;
    this.#worker.postMessage(order);
    try {
      for await (const [reply] of on(this.#worker, "message", { signal }) as AsyncIterable<[ThumbnailReply]>) {
        if (reply === "unchanged") return undefined;
        if (reply !== "begun") {
          // The renderer's memory never shrinks, but it goes with the thread.
          if (reply.wasLarge) this.end();
          return reply;
        }
        this.startUpMs ||= performance.now() - this.#madeAt;
        onBegun();
      }
    } catch {
      const cause = isOutOfMemory(signal.reason) ? outOfMemory("the input is too large") : signal.reason.message;
      return { failure: `${order.location.path}: ${cause}` };
    }
  }

  end(): void {
    this.#ending.abort();
    void this.#worker.terminate();
  }
}
