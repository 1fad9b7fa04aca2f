import { expect, it } from "vitest";
import { kernelModule, startKernel } from "../../src/kernel/kernel.js";
import { Frame, KernelJob, SCRATCH_BYTES } from "../../src/kernel/layout.js";
import { Heap } from "../../src/render/heap.js";
import { WorkerPool } from "../../src/render/pool.js";
import { run } from "../support/run.js";

it("reports a fault in a worker, and still works afterwards", () => {
  const heap = new Heap();
  const kernel = startKernel(kernelModule(), heap.memory, heap.allocate(SCRATCH_BYTES));
  // The main thread's jobs only take time, so any fault is a worker's.
  const pause = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  const pool = new WorkerPool(heap, { ...kernel, runJob: pause });
  pool.grow(2);
  pool.awaitStart();
  for (const field of [Frame.tileColumns, Frame.aa]) heap.setInt(field, 1);
  heap.ints.set([0, 0, 32, 1e6], Frame.area / 4);
  heap.setInt(Frame.marks, -1e6);
  expect(() => pool.run(KernelJob.resolveRow, 2000, 2)).toThrow(/render thread failed.*out of bounds/);
  heap.setInt(Frame.tileColumns, 0);
  expect(() => pool.run(KernelJob.resolveRow, 20, 2)).not.toThrow();
  pool.dispose();
});

it("lets a program end while its workers sleep", async () => {
  const program = `
    import { Camera, Framebuffer, loadScene, Renderer } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
    new Renderer().render(await loadScene("cube"), new Camera(), new Framebuffer(64, 64), { threads: 3 });
    console.log("drawn");`;
  expect(await run(process.execPath, ["--input-type=module", "-e", program])).toMatchObject({
    status: 0,
    stdout: "drawn\n",
  });
});
