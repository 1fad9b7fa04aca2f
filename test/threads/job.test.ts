import { describe, expect, it, onTestFinished, vi } from "vitest";
import { sphere } from "../../src/index.js";
import { measureInstances } from "../../src/inspect/info/measures.js";
import { instancesOf } from "../../src/scene/instances.js";
import { endIdleThreads, Job, JobError, NoThreadError } from "../../src/threads/job.js";
import { startWorker } from "../../src/threads/start-worker.js";
import { sceneOf } from "../support/scene.js";
import { readProjectFile, sourcesIn } from "../support/sources.js";

vi.mock("../../src/threads/start-worker.js", { spy: true });

const ball = (segments) => [instancesOf(sceneOf(sphere(segments)))];
const waiting = { progress() {} };

/** Returns a function that gives the threads which have been started since. */
function watchThreads() {
  endIdleThreads();
  vi.mocked(startWorker).mockReset();
  onTestFinished(endIdleThreads);
  return () => vi.mocked(startWorker).mock.results.flatMap(({ value }) => value ?? []);
}

const hasEnded = (worker) => worker.threadId === -1;

describe("a job", () => {
  const measuring = new Job("measureInstances");

  it("has a row in the thread's table, as each row has a job", () => {
    const named = sourcesIn("src").flatMap(({ text }) =>
      [...text.matchAll(/new Job(?:<.*>)?\("(\w+)"/g)].map(([, name]) => name),
    );
    const rows = [...readProjectFile("src/hosts/job-worker.ts").matchAll(/(\w+): \(\) =>/g)].map(([, name]) => name);
    expect(new Set(named)).toEqual(new Set(rows));
  });

  it("gives what this thread would, on a thread that the next job takes over", async () => {
    const threads = watchThreads();
    expect(await measuring.run(ball(8), waiting)).toEqual(measureInstances(...ball(8)));
    await new Job("checkInstances").run([...ball(8), { up: "y" }], waiting);
    expect(threads().map(hasEnded)).toEqual([false]);
  });

  it("rejects with what the work threw, and does not use that thread again", async () => {
    const threads = watchThreads();
    const bytes = Uint8Array.of(1, 2, 3);
    const failure = await new Job("decodeShrunk").run([bytes, "a.png", 1, "color"], waiting).catch((error) => error);
    expect([failure instanceof JobError, failure.message]).toEqual([
      true,
      expect.stringMatching(/^a.png: not a picture/),
    ]);
    expect(threads().map(hasEnded)).toEqual([true]);
  });

  it.each(["signal", "progress"])("is cancelled through %s, which ends its thread", async (way) => {
    const [threads, stop, reason] = [watchThreads(), new AbortController(), new Error("cancelled")];
    const options = way === "signal" ? { signal: stop.signal } : { progress: () => stop.signal.throwIfAborted() };
    const running = measuring.run(ball(64), options);
    stop.abort(reason);
    await expect(running).rejects.toBe(reason);
    await vi.waitFor(() => expect(threads().map(hasEnded)).toEqual([true]), 30_000);
  });

  it("says so where it needs a thread and none fits", async () => {
    watchThreads();
    vi.mocked(startWorker).mockReturnValueOnce(undefined);
    await expect(measuring.run(ball(8))).rejects.toThrow(NoThreadError);
  });

  it.each([
    [0, Infinity, 0],
    [2, Infinity, 2],
    [3, 1, 1],
  ])("gives pieces in order when %i threads are wanted and %d fit", async (wanted, room, used) => {
    const threads = watchThreads();
    const { startWorker: start } = await vi.importActual("../../src/threads/start-worker.js");
    vi.mocked(startWorker).mockImplementation((...args) => (threads().length < room ? start(...args) : undefined));
    const sizes = [40, 4, 24, 6, 8, 10, 12];
    const job = new Job("measureInstances", { here: wanted === 0 ? measureInstances : undefined });
    const [results, pieces] = [[], sizes.map((size) => vi.fn(async () => ball(size)))];
    for await (const result of job.runEach(pieces, wanted, () => {})) {
      expect(pieces.filter(({ mock }) => mock.calls.length > 0).length).toBeLessThanOrEqual(
        results.length + (2 * wanted || 1),
      );
      results.push(result);
    }
    expect(results).toEqual(sizes.map((size) => measureInstances(...ball(size))));
    expect(threads()).toHaveLength(used);
  });
});
