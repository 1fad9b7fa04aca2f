// The device, its copy of the kernel's memory, and the running of shaders.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { writeRecord } from "../kernel/write.js";
import { type Adapter, GpuError, type Program, tooLarge, type Upload } from "./messages.js";
import { Dispatch, type DispatchValues } from "./records.js";

/** For each program: the file that the build joins its shaders into, how many buffers they write, and their entry points. */
const PROGRAMS = {
  raytrace: { file: "tracing", buffers: 3, entries: ["raytrace", "resolve"] },
  pathtrace: { file: "tracing", buffers: 3, entries: ["pathtrace", "resolve"] },
  splats: {
    file: "splats",
    buffers: 6,
    entries: ["project", "countDigits", "sumRows", "moveEntries", "countTiles", "listTiles", "blend", "composite"],
  },
} as const;
type Entry = (typeof PROGRAMS)[Program]["entries"][number];

/** WebGPU's numbers for the uses of a buffer, and for the compute stage. */
const USAGE = { mapRead: 0x1, copySource: 0x4, copyTarget: 0x8, uniform: 0x40, storage: 0x80 };
const COMPUTE_STAGE = 0x4;

/** Each dispatch of one submission has its parameters in a place of its own, aligned as any adapter needs. */
const PARAMETER_STRIDE = 256;
const MOST_DISPATCHES = 64;
/** A buffer that is outgrown gets this much room, so that it is not made anew for every frame. */
const GROWTH = 1.25;

const NO_ADAPTER =
  process.platform === "linux"
    ? "no GPU was found; install its Vulkan driver and the Vulkan loader (libvulkan1 on Debian)"
    : "no GPU was found; install its driver";

/** So many bytes at the start of a buffer. */
export interface Output {
  readonly buffer: GPUBuffer;
  readonly length: number;
}

export class GpuContext {
  readonly adapter: Adapter;
  readonly #device: GPUDevice;
  readonly #parameters: GPUBuffer;
  readonly #buffers = new Map<string, GPUBuffer>();
  readonly #pipelines = new Map<Entry, GPUComputePipeline>();
  #commands: GPUCommandEncoder | undefined;
  #dispatches = 0;

  static async open(onLoss: (error: GpuError) => void): Promise<GpuContext> {
    const { create } = await import("webgpu").catch(({ message }) => {
      throw new GpuError(`the "webgpu" package does not run here: ${message}`);
    });
    // The shaders clear what they need of a group's memory. SwiftShader takes a minute to compile Dawn's clearing of it all.
    const gpu = create(["enable-dawn-features=disable_workgroup_init"]);
    const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
    if (!adapter) throw new GpuError(NO_ADAPTER);
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const device = await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
    void device.lost.then(({ message }) => onLoss(new GpuError(`the GPU was lost (${message.split("\n")[0]})`)));
    return new GpuContext(gpu, adapter, device);
  }

  /** Dawn shuts down if `gpu` is collected, so it is kept. */
  private constructor(
    readonly gpu: GPU,
    { info, limits }: GPUAdapter,
    device: GPUDevice,
  ) {
    const { maxBufferSize, maxStorageBufferBindingSize } = limits;
    const mostBytes =
      PARAMETER_STRIDE * Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize) / PARAMETER_STRIDE);
    // Dawn joins the words of the model's name by hyphens, and may end it with one.
    const name = (info.device || info.description).replace(/[^ -~]|-+$/g, "") || "gpu";
    this.adapter = { name, isSoftware: info.isFallbackAdapter, mostBytes };
    this.#device = device;
    this.#parameters = device.createBuffer({
      size: PARAMETER_STRIDE * MOST_DISPATCHES,
      usage: USAGE.uniform | USAGE.copyTarget,
    });
  }

  /** WebGPU reports errors apart from the calls that cause them. This throws them, rather than return a wrong picture. */
  async checked<Result>(work: () => Promise<Result>): Promise<Result> {
    const kinds = ["validation", "internal", "out-of-memory"] as const;
    for (const kind of kinds) this.#device.pushErrorScope(kind);
    const result = work();
    await result.catch(() => {});
    const [outOfMemory, ...others] = await Promise.all(kinds.map(() => this.#device.popErrorScope()));
    if (outOfMemory) throw new GpuError("the GPU is out of memory");
    for (const error of others) if (error) throw new GpuError(`the GPU failed: ${error.message}`);
    return result;
  }

  async compile(program: Program): Promise<void> {
    const { file, buffers, entries } = PROGRAMS[program];
    const device = this.#device;
    const code = readFileSync(createRequire(import.meta.url).resolve(`#dist/${file}.wgsl`), "utf8");
    const module = device.createShaderModule({ code });
    const types = ["uniform", "read-only-storage", "read-only-storage", ...Array(buffers).fill("storage")];
    const bindings = types.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    const layout = device.createPipelineLayout({
      bindGroupLayouts: [device.createBindGroupLayout({ entries: bindings })],
    });
    const build = async (entryPoint: Entry): Promise<void> => {
      const compute = { module, entryPoint };
      this.#pipelines.set(entryPoint, await device.createComputePipelineAsync({ layout, compute }));
    };
    await Promise.all(entries.filter((entry) => !this.#pipelines.has(entry)).map(build)).catch(async ({ message }) => {
      const fault = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
      throw new GpuError(`a shader failed: ${fault ? `${file}.wgsl:${fault.lineNum}: ${fault.message}` : message}`);
    });
  }

  async upload({ end, patches }: Upload): Promise<void> {
    const before = this.#buffers.get("memory");
    if (!before || before.size < end) {
      const grown = this.#create("memory", end, USAGE.storage | USAGE.copySource);
      if (before) this.#encoder.copyBufferToBuffer(before, 0, grown, 0, before.size);
      await this.finish();
      before?.destroy();
    }
    for (const { address, bytes } of patches) this.write(this.#buffers.get("memory") as GPUBuffer, address, bytes);
    // Written bytes wait in a staging area until something is submitted.
    this.#submit();
  }

  /** Working memory of at least this size, with anything in it. It must not be in commands that are yet to be submitted. */
  buffer(name: string, bytes: number, usage = USAGE.storage | USAGE.copySource): GPUBuffer {
    const before = this.#buffers.get(name);
    if (before && before.size >= bytes) return before;
    if (bytes > this.adapter.mostBytes) throw tooLarge("the frame needs", this.adapter);
    before?.destroy();
    return this.#create(name, bytes, usage);
  }

  write(buffer: GPUBuffer, offset: number, values: Uint8Array | Float32Array | Int32Array): void {
    this.#device.queue.writeBuffer(buffer, offset, values as Uint8Array<ArrayBuffer>);
  }

  clear(buffer: GPUBuffer, bytes: number): void {
    this.#encoder.clearBuffer(buffer, 0, bytes);
  }

  /** Adds a run of a shader to the commands. `buffers` are those that it may write, in the order of their bindings. */
  dispatch(entry: Entry, values: DispatchValues, buffers: readonly GPUBuffer[], columns: number, rows = 1): void {
    const pipeline = this.#pipelines.get(entry) as GPUComputePipeline;
    const memory = this.#buffers.get("memory") as GPUBuffer;
    const ints = new Int32Array(Dispatch.size / 4);
    const offset = PARAMETER_STRIDE * this.#dispatches++;
    writeRecord({ ints, floats: new Float32Array(ints.buffer) }, Dispatch, 0, values);
    this.write(this.#parameters, offset, ints);
    const parameters = { buffer: this.#parameters, offset, size: PARAMETER_STRIDE };
    const resources = [parameters, ...[memory, memory, ...buffers].map((buffer) => ({ buffer }))];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const pass = this.#encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.#device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(columns, rows);
    pass.end();
  }

  /** Runs the commands so far. */
  async finish(): Promise<void> {
    this.#submit();
    await this.#device.queue.onSubmittedWorkDone();
  }

  /** Runs the commands so far, and lends `use` the bytes. */
  async read<Result>(
    { buffer, length }: Output,
    use: (bytes: Uint8Array) => Result | Promise<Result>,
  ): Promise<Result> {
    const staging = this.buffer("staging", length, USAGE.mapRead);
    this.#encoder.copyBufferToBuffer(buffer, 0, staging, 0, length);
    this.#submit();
    await staging.mapAsync(USAGE.mapRead, 0, length);
    const result = await use(new Uint8Array(staging.getMappedRange(0, length)));
    staging.unmap();
    return result;
  }

  get #encoder(): GPUCommandEncoder {
    this.#commands ??= this.#device.createCommandEncoder();
    return this.#commands;
  }

  #submit(): void {
    this.#device.queue.submit([this.#encoder.finish()]);
    this.#commands = undefined;
    this.#dispatches = 0;
  }

  #create(name: string, bytes: number, usage: number): GPUBuffer {
    const size = Math.min(
      this.adapter.mostBytes,
      PARAMETER_STRIDE * Math.ceil((GROWTH * bytes + 1) / PARAMETER_STRIDE),
    );
    const buffer = this.#device.createBuffer({ size, usage: usage | USAGE.copyTarget });
    this.#buffers.set(name, buffer);
    return buffer;
  }
}
