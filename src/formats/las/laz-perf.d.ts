// The package's own declarations need Emscripten's, which it does not bring.
declare module "laz-perf" {
  interface ChunkDecoder {
    open(pointFormat: number, pointBytes: number, address: number): void;
    getPoint(address: number): void;
    delete(): void;
  }

  export function createLazPerf(settings: { print(): void; printErr(): void }): Promise<{
    readonly HEAPU8: Uint8Array;
    readonly ChunkDecoder: new () => ChunkDecoder;
    _malloc(bytes: number): number;
    _free(address: number): void;
  }>;
}
