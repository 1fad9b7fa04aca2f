interface Foreign {
  /** Completes "this is ...". */
  readonly kind: string;
  readonly extensions: readonly string[];
  /** Matches the start of the file, read as Latin-1. */
  readonly signature?: RegExp;
  readonly advice: string;
}

const ASSIMP = "convert it with: assimp export FILE model.glb";
const BLENDER = "import it into Blender and export it as glTF (.glb)";
const FREECAD = "open it in FreeCAD and export it as STL or 3MF";
const OWN_PROGRAM = "export it as STL, 3MF or glTF from the program that made it";
const CLOUDCOMPARE = "convert it with: CloudCompare -SILENT -O FILE -C_EXPORT_FMT PLY -SAVE_CLOUDS";

/** What people are likely to try that rastty does not read. */
const FOREIGN: readonly Foreign[] = [
  { kind: "an FBX file", extensions: ["fbx"], signature: /^(Kaydara FBX|; FBX)/, advice: ASSIMP },
  { kind: "a COLLADA file", extensions: ["dae", "zae"], signature: /<COLLADA\b/, advice: ASSIMP },
  { kind: "an IFC file", extensions: ["ifc"], advice: ASSIMP },
  { kind: "a DXF file", extensions: ["dxf"], advice: ASSIMP },
  { kind: "an OFF file", extensions: ["off"], signature: /^C?OFF\s/, advice: ASSIMP },
  { kind: "an AMF file", extensions: ["amf"], signature: /<amf\b/, advice: ASSIMP },
  { kind: "an X3D file", extensions: ["x3d"], signature: /<X3D\b/, advice: ASSIMP },
  { kind: "a game or animation model", extensions: ["x", "lwo", "md2", "md3", "ms3d", "smd", "pmx"], advice: ASSIMP },
  { kind: "a VRML file", extensions: ["wrl", "vrml"], signature: /^#VRML/, advice: FREECAD },
  { kind: "a STEP file", extensions: ["step", "stp"], signature: /^ISO-10303-21/, advice: FREECAD },
  { kind: "an IGES file", extensions: ["iges", "igs"], advice: FREECAD },
  { kind: "a FreeCAD file", extensions: ["fcstd", "brep"], advice: FREECAD },
  {
    kind: "a Blender file",
    extensions: ["blend"],
    signature: /^BLENDER/,
    advice: "in Blender, choose File > Export > glTF 2.0",
  },
  { kind: "a USD file", extensions: ["usd", "usda", "usdc", "usdz"], signature: /^(PXR-USDC|#usda)/, advice: BLENDER },
  { kind: "an Alembic file", extensions: ["abc"], signature: /^Ogawa/, advice: BLENDER },
  { kind: "an OpenSCAD program", extensions: ["scad"], advice: "convert it with: openscad -o model.stl FILE" },
  {
    kind: "a design program's own file",
    extensions: ["max", "ma", "mb", "c4d", "skp", "3dm", "f3d", "sldprt", "sldasm", "ipt", "dwg", "ztl"],
    advice: OWN_PROGRAM,
  },
  {
    kind: "a point cloud in another format",
    extensions: ["las", "laz", "e57", "pcd", "xyz", "pts"],
    signature: /^(LASF|ASTM-E57|# \.PCD)/,
    advice: CLOUDCOMPARE,
  },
  {
    kind: "a Gaussian-splat file in another format",
    extensions: ["splat", "ksplat", "spz", "sog"],
    advice: "open it in SuperSplat and export it as PLY",
  },
  { kind: "G-code", extensions: ["gcode", "bgcode"], advice: "open the model that it was sliced from" },
  { kind: "a material library", extensions: ["mtl"], advice: "open the OBJ file that uses it" },
  {
    kind: "an archive",
    extensions: ["zip", "7z", "rar", "tar", "tgz", "xz", "bz2", "zst"],
    signature: /^(7z\xbc\xaf|Rar!|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd)/,
    advice: "unpack it first",
  },
  {
    kind: "a picture",
    extensions: ["png", "jpg", "jpeg", "gif", "bmp", "tga", "ppm", "webp"],
    signature: /^(\x89PNG|\xff\xd8\xff|GIF8)/,
    advice: "open the model that uses it",
  },
  {
    kind: "UTF-16 text",
    extensions: [],
    signature: /^(\xff\xfe|\xfe\xff)/,
    advice: "save it as UTF-8, or convert it with: iconv -f UTF-16 -t UTF-8 FILE",
  },
  {
    kind: "a Git LFS pointer",
    extensions: [],
    signature: /^version https:\/\/git-lfs/,
    advice: "fetch the model with: git lfs pull",
  },
  {
    kind: "a web page",
    extensions: ["html", "htm"],
    signature: /^\s*<(!doctype html|html)/i,
    advice: "download the raw file instead",
  },
];

/** What a file is and what to do about it, if it is of a kind that rastty knows but does not read. */
export function explainForeign(extension: string, head: string): string | undefined {
  const foreign =
    FOREIGN.find(({ extensions }) => extensions.includes(extension)) ??
    FOREIGN.find(({ signature }) => signature?.test(head));
  return foreign && `this is ${foreign.kind}, which rastty does not read; ${foreign.advice}`;
}
