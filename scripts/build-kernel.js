import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { writeKernelLayout } from "./kernel-layout.js";

const FLAGS =
  "-O3 --runtime stub --enable simd,threads --importMemory --sharedMemory --initialMemory 1 --maximumMemory 65536 " +
  "--noAssert --use abort= --disableWarning 112 --disableWarning 201 --debug --outFile kernel.wasm";

/** In expression nodes. A call costs every vector register, so all but the stages' own loops are inlined. */
const LARGEST_INLINED = 260;

export async function buildKernel(entry, output) {
  await writeKernelLayout("src/kernel/layout.ts", "src/kernel/assembly/layout.ts");
  let compiled;
  const { error } = await asc.main([entry, ...FLAGS.split(" ")], {
    stderr: process.stderr,
    writeFile: (_name, bytes) => {
      compiled = bytes;
    },
  });
  if (error) throw error;

  // The compiler's own @inline is not TypeScript that the other tools can read, so its optimizer is run again instead.
  const { Features } = binaryen;
  const module = binaryen.readBinary(compiled);
  module.setFeatures(
    Features.SIMD128 |
      Features.Atomics |
      Features.MutableGlobals |
      Features.NontrappingFPToInt |
      Features.SignExt |
      Features.BulkMemory,
  );
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(LARGEST_INLINED);
  binaryen.setDebugInfo(true);
  module.optimize();
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, module.emitBinary());
}
