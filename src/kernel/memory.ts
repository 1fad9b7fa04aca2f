export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

/** A shared memory cannot move, so all of `maxBytes` is reserved at once, though only the pages in use are real. */
export function createKernelMemory(maxBytes = MAX_PAGES * PAGE_BYTES): WebAssembly.Memory {
  const maximum = Math.min(MAX_PAGES, Math.max(1, Math.floor(maxBytes / PAGE_BYTES)));
  return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
}
