declare module "occt-import-js" {
  type Rgb = readonly [red: number, green: number, blue: number];

  export interface OcctNode {
    name: string;
    meshes: number[];
    children: OcctNode[];
  }

  export interface OcctMesh {
    name: string;
    color?: Rgb;
    /** Each face's triangles, `last` included. */
    brep_faces: { first: number; last: number; color: Rgb | null }[];
    attributes: { position: { array: number[] }; normal?: { array: number[] } };
    index: { array: number[] };
  }

  export interface Occt {
    ReadFile(
      format: "step" | "iges",
      bytes: Uint8Array,
      settings: { linearUnit: "millimeter"; linearDeflection: number; angularDeflection: number },
    ): { success: false } | { success: true; root: OcctNode; meshes: OcctMesh[] };
  }

  export default function start(hooks: Record<"print" | "printErr", (line: string) => void>): Promise<Occt>;
}
