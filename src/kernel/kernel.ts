import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { KernelJob } from "./layout.js";

/** The exports of `assembly/index.ts`. Addresses come back signed. */
export interface Kernel {
  attach(scratch: number): void;
  runJob(job: KernelJob, index: number): void;
  clearMarkedTiles(): void;
  packRows(to: number, from: number, rows: number): void;
  drawGuide(): void;
  listEmitters(node: number, ids: number, areas: number): void;
  buildInstanceBvh(items: number, count: number, nodes: number): void;
  joinBvhs(items: number, count: number, nodes: number, tree: number): void;
}

let compiled: WebAssembly.Module | undefined;

export function kernelModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("#dist/kernel.wasm")));
  return compiled;
}

/** One for each thread, all over the same memory. */
export function startKernel(module: WebAssembly.Module, memory: WebAssembly.Memory, scratch: number): Kernel {
  const kernel = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernel;
  kernel.attach(scratch);
  return kernel;
}
