// The one way to do slow work on another thread. All jobs share the threads, which run one job at a time.
import { on } from "node:events";
import type { Worker } from "node:worker_threads";
import { type JobReply, sendJob } from "./messages.js";
import { startWorker, whyNoThread } from "./start-worker.js";
import { type Progress, type Steps, whileWaiting } from "./steps.js";

/** Fewer triangles than this are dealt with in about the time that it takes to start a thread. */
export const TRIANGLES_WORTH_A_THREAD = 20_000;

export type AnyFunction = (...args: never[]) => unknown;
type Result<Work extends AnyFunction> = Awaited<ReturnType<Work>>;

/** The work threw, or its thread died. The message is that of the error on the thread, and may be empty. */
export class JobError extends Error {}
/** The job cannot be done on this thread, and no other fits. */
export class NoThreadError extends JobError {}

interface JobSettings<Work> {
  /** Does the work on this thread, where no other fits. */
  readonly here?: Work;
  /** How long the thread then waits for another job, since a new one starts slowly. Ending it frees its memory. */
  readonly lingerMs?: number;
}

interface RunOptions {
  /** For a caller that waits. If it throws, the job is cancelled. Without it, the job does not keep the process alive. */
  readonly progress?: Progress;
  /** For the estimate that `progress` gets. */
  readonly expectedSeconds?: number;
  /** Cancels the job. */
  readonly signal?: AbortSignal;
}

/**
 * A function that can be called on another thread, under the name that it has in hosts/job-worker.ts. Its arguments and
 * its result are plain data. An argument may also be a function, through which the work reports as it goes.
 */
export class Job<Work extends AnyFunction> {
  constructor(
    private readonly name: string,
    private readonly settings: JobSettings<Work> = {},
  ) {}

  run(args: Parameters<Work>, { progress, expectedSeconds, signal }: RunOptions = {}): Promise<Result<Work>> {
    if (!progress) return this.#run(args, signal);
    const over = new AbortController();
    const running = this.#run(args, signal ? AbortSignal.any([signal, over.signal]) : over.signal);
    return whileWaiting(running, progress, expectedSeconds).finally(() => over.abort());
  }

  /**
   * Runs once for each piece, on up to `threads` at once, and yields the results in order. Only twice as many pieces as
   * threads are in memory at a time. With 0, it is all done on this thread.
   */
  async *runEach(pieces: readonly (() => Promise<Parameters<Work>>)[], threads: number, progress: Progress) {
    const over = new AbortController();
    const underWay: Promise<Result<Work>>[] = [];
    try {
      for (let done = 0; done < pieces.length; done++) {
        for (const piece of pieces.slice(done + underWay.length, done + Math.max(1, 2 * threads))) {
          const running = Promise.all([piece(), underWay[underWay.length - threads]]).then(([args]) =>
            this.#run(args, over.signal, threads > 0),
          ) as Promise<Result<Work>>;
          // Its failure is reported in its turn, if that comes.
          running.catch(() => {});
          underWay.push(running);
        }
        yield await whileWaiting(underWay.shift() as Promise<Result<Work>>, () => progress(done / pieces.length));
      }
    } finally {
      over.abort();
      endIdleThreads();
    }
  }

  /** For a job that can be done `here` with no `await`. That is where it is done if the caller of the steps cannot wait. */
  *inSteps(args: Parameters<Work>, isWorthAThread: boolean): Steps<ReturnType<Work>> {
    let running: Promise<unknown> | undefined;
    let outcome: PromiseSettledResult<ReturnType<Work>> | undefined;
    for (let isAwaited = isWorthAThread; isAwaited && !outcome; ) {
      isAwaited = false;
      yield () => {
        isAwaited = true;
        running ??= Promise.allSettled([this.run(args)]).then((all) => ([outcome] = all));
        return running;
      };
    }
    if (outcome?.status === "rejected") throw outcome.reason;
    return outcome ? outcome.value : this.runHere(args);
  }

  runHere(args: Parameters<Work>): ReturnType<Work> {
    if (!this.settings.here) throw new NoThreadError(whyNoThread());
    return this.settings.here(...args) as ReturnType<Work>;
  }

  async #run(args: Parameters<Work>, signal: AbortSignal | undefined, wantsThread = true): Promise<Result<Work>> {
    for (;;) {
      signal?.throwIfAborted();
      const worker = wantsThread ? takeThread() : undefined;
      if (worker) return whileBusy(this.#runOn(worker, args, signal)) as Promise<Result<Work>>;
      if (this.settings.here || busy.size === 0) return await this.runHere(args);
      await Promise.race(busy);
    }
  }

  async #runOn(worker: Worker, args: Parameters<Work>, signal: AbortSignal | undefined): Promise<unknown> {
    let lingerMs = 0;
    try {
      const replies = on(worker, "message", { signal, close: ["exit"] }) as AsyncIterable<[JobReply]>;
      // Only now, because listening for messages holds the process again.
      worker.unref();
      await sendJob(worker, this.name, args);
      for await (const [reply] of replies) {
        signal?.throwIfAborted();
        if ("failure" in reply) throw new Error(reply.failure);
        if ("callback" in reply) Reflect.apply(args[reply.callback] as () => void, undefined, reply.values);
        else {
          lingerMs = this.settings.lingerMs ?? 1000;
          return reply.result;
        }
      }
      throw new Error("its thread has ended");
    } catch (error) {
      throw signal?.aborted ? signal.reason : new JobError((error as Error).message);
    } finally {
      if (lingerMs > 0) idle.set(worker, setTimeout(endThread, lingerMs, worker).unref());
      else await endThread(worker);
    }
  }
}

/** Threads with no job, and the timers that will end them. */
const idle = new Map<Worker, NodeJS.Timeout>();
/** Each resolves when a thread has finished its job. */
const busy = new Set<Promise<unknown>>();

/** Frees their memory now. */
export function endIdleThreads(): void {
  for (const worker of idle.keys()) endThread(worker);
}

function takeThread(): Worker | undefined {
  const waiting = [...idle.keys()].at(-1);
  if (waiting) return wake(waiting);
  // Libraries print as they please, which would land in the middle of the picture.
  const worker = startWorker("job-worker", { stdout: true, stderr: true });
  return worker?.on("error", () => wake(worker));
}

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  return worker;
}

const endThread = (worker: Worker): Promise<number> => wake(worker).terminate();

function whileBusy(running: Promise<unknown>): Promise<unknown> {
  const over: Promise<unknown> = Promise.allSettled([running]).then(() => busy.delete(over));
  busy.add(over);
  return running;
}
