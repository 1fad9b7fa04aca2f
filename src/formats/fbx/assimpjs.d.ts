declare module "assimpjs" {
  interface FileList {
    AddFile(name: string, bytes: Uint8Array): void;
    delete(): void;
  }

  export interface Assimp {
    FileList: new () => FileList;
    ConvertFileList(
      files: FileList,
      format: "glb2",
    ): { IsSuccess(): boolean; GetFile(index: number): { GetContent(): Uint8Array } };
  }

  export default function start(hooks: Record<"print" | "printErr", (line: string) => void>): Promise<Assimp>;
}
