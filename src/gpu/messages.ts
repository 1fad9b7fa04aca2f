// What the renderer and the GPU's process say to each other.

export interface Adapter {
  readonly name: string;
  readonly isSoftware: boolean;
  /** The size of the largest buffer that a shader can read. */
  readonly mostBytes: number;
}

export type Program = "raytrace" | "pathtrace" | "splats";

/** Bytes for the GPU's copy of the kernel's memory. */
export interface MemoryPatch {
  readonly address: number;
  readonly bytes: Uint8Array;
}

export interface Upload {
  /** The copy must reach this address. */
  readonly end: number;
  readonly patches: readonly MemoryPatch[];
}

/** Some rows of the frame that the frame record describes. */
export interface GpuJob {
  readonly program: Program;
  /** As in the `Dispatch` record. */
  readonly area: Readonly<Record<"width" | "rows" | "firstRow", number>>;
  /** For each pixel. */
  readonly samples: number;
  /** These rows of a film, to add to. Its sums and guides are left out while they are all zero. */
  readonly film?: { readonly samples: number; readonly sums?: Float32Array; readonly guides?: Float32Array };
  readonly keepsGuides: boolean;
  /** Of all levels of detail, and with the room at the end of each one's last cluster. */
  readonly splatCount: number;
}

/** `upload` and `draw` are done in the order in which they are asked for. */
export interface Calls {
  open(): Promise<Adapter>;
  compile(program: Program): Promise<void>;
  upload(upload: Upload): Promise<void>;
  /** It reads back the pixels, and then any film's new sums, followed by any guides. */
  draw(job: GpuJob): Promise<void>;
}

export type GpuRequest =
  | { readonly id: number; readonly call: keyof Calls; readonly argument: unknown }
  | { readonly id: number; readonly call: "cancel" };

export type GpuReply =
  | { readonly id: number; readonly result: unknown }
  | { readonly id: number; readonly progress: number }
  | { readonly id: number; readonly error: string; readonly isFatal: boolean };

/** The GPU cannot draw a frame. Unless it is fatal, it may still draw others. */
export class GpuError extends Error {
  constructor(
    message: string,
    readonly isFatal = true,
  ) {
    super(message);
  }
}

export function tooLarge(what: string, { mostBytes }: Adapter): GpuError {
  return new GpuError(`${what} more than the ${Math.floor(mostBytes / 2 ** 20)} MB that the GPU can address`, false);
}
