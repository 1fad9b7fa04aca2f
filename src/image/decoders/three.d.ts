declare module "three/examples/jsm/loaders/EXRLoader.js" {
  export class EXRLoader {
    setDataType(type: number): this;
    /** Red, green, blue and alpha, from the bottom row up. */
    parse(buffer: ArrayBuffer): { width: number; height: number; data: Float32Array | Uint16Array };
  }
}

declare module "three" {
  export const FloatType: number;
}
