import fc from "fast-check";
import { expect, it } from "vitest";
import { Heap } from "../../src/render/heap.js";

it("hands out zeroed blocks that never overlap, and joins them again when freed", () => {
  const heap = new Heap();
  const start = heap.allocate(1);
  heap.free(start);
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 200_000 }), fc.boolean()), { maxLength: 30 });
  const holds = (actions) => {
    const blocks = [];
    actions.forEach(([size, frees], index) => {
      if (frees && blocks.length > 0) heap.free(blocks.splice(size % blocks.length, 1)[0].address);
      const address = heap.allocate(size);
      expect(heap.bytes.subarray(address, address + size).some(Boolean)).toBe(false);
      heap.bytes.fill(index + 1, address, address + size);
      blocks.push({ address, size, mark: index + 1 });
    });
    for (const { address, size, mark } of blocks) {
      expect([heap.bytes[address], heap.bytes[address + size - 1]]).toEqual([mark, mark]);
      heap.free(address);
    }
    const whole = heap.allocate(7e6);
    heap.free(whole);
    expect(whole).toBe(start);
  };
  fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 25 });
});

it("says so when asked for more than it can address", () => {
  expect(() => new Heap().allocate(2 ** 32)).toThrow(/^out of memory: .* 4 GB/);
});
