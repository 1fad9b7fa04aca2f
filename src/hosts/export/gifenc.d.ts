/** The part of gifenc that is used here. It comes with no types. */
declare module "gifenc" {
  export type Rgb = [red: number, green: number, blue: number];

  interface FrameOptions {
    /** On the first frame, the global colour table. */
    palette?: Rgb[];
    /** Milliseconds. */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }

  const gifenc: {
    GIFEncoder(): {
      writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
      finish(): void;
      /** A copy of what has been written since `stream` was last reset. */
      bytes(): Uint8Array;
      stream: { reset(): void };
    };
    quantize(rgba: Uint8Array, maxColors: number, options: { useSqrt: boolean }): Rgb[];
  };
  export default gifenc;
}
