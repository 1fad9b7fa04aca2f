import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { isOutOfMemory } from "../../threads/address-space.js";

/** Runs a step with the decoder. Rejects with what the decoder last complained of, or with the want of memory. */
type WithDecoder<Decoder> = <Result>(step: (decoder: Decoder) => Result | null) => Promise<Result>;

/**
 * A decoder that Emscripten built. Its heap never shrinks, so the decoder is kept only until the next collection of
 * garbage: one picture after another then uses the same heap, and afterwards it is let go.
 */
export function emscriptenDecoder<Decoder>(
  create: (settings: object) => Promise<Decoder>,
  wasm: string,
): WithDecoder<Decoder> {
  let code: WebAssembly.Module | undefined;
  let kept: WeakRef<Awaited<ReturnType<typeof start>>> | undefined;

  async function start() {
    // The library would fetch its code by URL.
    code ??= await WebAssembly.compile(await readFile(createRequire(import.meta.url).resolve(wasm)));
    const trouble: { complaint?: string; shortage?: unknown } = {};
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => unknown) => {
      const instance = new WebAssembly.Instance(code as WebAssembly.Module, imports);
      watchGrowth(instance, trouble);
      return receive(instance);
    };
    const printErr = (line: string) => Object.assign(trouble, { complaint: line });
    return { decoder: await create({ instantiateWasm, noInitialRun: true, print: printErr, printErr }), trouble };
  }

  return async (step) => {
    const running = kept?.deref() ?? (await start());
    const { decoder, trouble } = running;
    // A fault leaves a decoder unusable, so it is kept only after a success.
    kept = undefined;
    trouble.complaint = trouble.shortage = undefined;
    try {
      const result = step(decoder);
      if (result) {
        kept = new WeakRef(running);
        return result;
      }
    } catch (error) {
      if (isOutOfMemory(error)) throw error;
    }
    throw trouble.shortage ?? new Error(trouble.complaint ?? "it cannot be decoded");
  };
}

/** Emscripten swallows the error when its heap cannot grow, and the codec then fails as it does on a damaged picture. */
function watchGrowth({ exports }: WebAssembly.Instance, trouble: { shortage?: unknown }): void {
  const memory = Object.values(exports).find((value) => value instanceof WebAssembly.Memory) as WebAssembly.Memory;
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    try {
      trouble.shortage = undefined;
      return grow(pages);
    } catch (error) {
      trouble.shortage = error;
      throw error;
    }
  };
}
