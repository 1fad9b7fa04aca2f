import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { writeKernelLayout } from "./kernel-layout.js";

const FLAGS =
  "-O3 --runtime stub --importMemory --initialMemory 1 --maximumMemory 65536 " +
  "--noAssert --use abort= --disableWarning 112 --disableWarning 201 --debug --outFile kernel.wasm";
const SHARED_BY_THREADS = "--enable simd,threads --sharedMemory";

/** In expression nodes. A call costs every vector register, so all but the stages' own loops are inlined. */
const LARGEST_INLINED = 260;

/** The loader has a memory of its own, and so is a second module, beside the kernel. */
export async function buildKernel(entry, output) {
  await writeKernelLayout("src/kernel/layout.ts", "src/kernel/assembly/layout.ts");
  await buildModule(entry, output, `${FLAGS} ${SHARED_BY_THREADS}`);
  await buildModule(
    join(dirname(entry), "loader/index.ts"),
    join(dirname(output), "loader.wasm"),
    `${FLAGS} --enable simd`,
  );
}

async function buildModule(entry, output, flags) {
  let compiled;
  const { error } = await asc.main([entry, ...flags.split(" ")], {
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
