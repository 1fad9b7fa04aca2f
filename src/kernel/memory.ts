export const PAGE_BYTES = 65536;
export const MAX_PAGES = 65536;

export function createKernelMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
}
