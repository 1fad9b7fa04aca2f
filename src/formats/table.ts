// Every format that rastty knows. Sniffing, folders, messages and the help text all follow from these two lists.
// Readers are imported only when a file needs them, so this module costs next to nothing.

import type { Scene } from "../scene/scene.js";
import type { LoadObserver } from "../scene/source.js";
import type { Head } from "./head.js";
import { scanWidthOf } from "./kitti/shape.js";
import { FormatError, type Includer, type InputFile } from "./reader.js";
import { looksLikeStl } from "./stl/layout.js";
import { looksLikePoints } from "./xyz/shape.js";

interface KnownFormat {
  /** In lower case, without the dot. */
  readonly extensions: readonly string[];
  /** For a format whose files have fixed names, which say more than their extensions. */
  readonly names?: RegExp;
  /** Tells the format by its content. A pattern is tried on the head's `text`. */
  readonly signature?: RegExp | ((head: Head) => boolean);
}

export interface Format extends KnownFormat {
  readonly name: string;
  /** Where it is not y. */
  readonly up?: "z";
  /** Its reader is given the file after `asUtf8`. */
  readonly text?: true;
  /** Its reader needs only `ranges`, so the file may be of any size. */
  readonly readsRanges?: true;
  /** Its reader can have other threads read a large file, if that is in shared memory. */
  readonly readsOnThreads?: true;
  /** Most files with its extension are something else, so a folder lists only those that have its signature. */
  readonly genericExtension?: true;
  /** For a model of several files: the name of the one that a folder lists. */
  readonly listedAs?: RegExp;
  /** It is run rather than read, so a folder never lists it. */
  readonly isProgram?: true;
  /** A reader whose files include other models opens them with `readModel`. */
  load(): Promise<(file: InputFile, observer: LoadObserver, readModel: Includer) => Promise<Scene>>;
  /** Throws if the header alone shows that the file will be refused. */
  checkHead?(head: Head): Promise<void>;
}

export interface ForeignFormat extends KnownFormat {
  /** Completes "this is ...". */
  readonly kind: string;
  readonly advice: string;
}

const COLMAP_NAMES = /(^|[/\\])(points3D|images|cameras)\.(bin|txt)$/i;

/** Where content could pass for two formats the first wins, so those with the surest signs come first. */
export const FORMATS: readonly Format[] = [
  {
    name: "COLMAP",
    extensions: [],
    names: COLMAP_NAMES,
    listedAs: /points3D\.\w+$/i,
    // Its files have no header.
    signature: ({ name, text }) => COLMAP_NAMES.test(name) && !text.startsWith("version https://git-lfs"),
    load: async () => (await import("./cameras/colmap.js")).readColmap,
  },
  {
    name: "SOG",
    extensions: ["sog"],
    // A zip file that begins with one of its pictures or with its list of them, or that list alone.
    signature: ({ name, text }) =>
      text.startsWith("PK\x03\x04")
        ? /\.sog$/i.test(name) || /^.{30}(means_[lu]\.webp|meta\.json)/s.test(text)
        : /^\s*\{(?=.*"means"\s*:\s*\{).*"sh0"\s*:\s*\{/s.test(text),
    load: async () => (await import("./splat/sog.js")).readSog,
  },
  {
    name: "glTF",
    extensions: ["gltf", "glb"],
    signature: /^glTF|^\s*\{.*"(asset"\s*:\s*\{|(accessors|bufferViews)"\s*:\s*\[)/s,
    text: true,
    load: async () => (await import("./gltf/index.js")).readGltf,
  },
  {
    name: "SPZ",
    extensions: ["spz"],
    signature: /^NGSP/,
    load: async () => (await import("./splat/spz.js")).readSpz,
    checkHead: async (head) => void (await import("./splat/spz-container.js")).readSpzHeader(head),
  },
  {
    name: "NumPy",
    extensions: ["npy", "npz"],
    // An array, or a zip file that begins with one.
    signature: ({ text }) =>
      text.startsWith("\x93NUMPY") || (text.startsWith("PK\x03\x04") && /^.{30}[^\0]{1,200}\.npy/s.test(text)),
    up: "z",
    load: async () => (await import("./numpy/index.js")).readNumpy,
  },
  {
    name: "VTK",
    extensions: ["vtk", "vtu", "vtp", "vts", "vtr", "pvd", "vtm", "pvtu", "pvtp"],
    signature: /^\s*(# ?vtk DataFile|(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)?<VTKFile\b)/i,
    up: "z",
    load: async () => (await import("./vtk/index.js")).readVtk,
  },
  {
    name: "USD",
    extensions: ["usdz", "usd", "usda", "usdc"],
    // A package is a zip file that begins with a layer.
    signature: ({ name, text }) =>
      text.startsWith("PK\x03\x04")
        ? /\.usdz$/i.test(name) || /\.usd[ac]?$/i.test(text.slice(30, 30 + text.charCodeAt(26)))
        : /^(PXR-USDC|#usda)/.test(text),
    text: true,
    load: async () => (await import("./usd/index.js")).readUsd,
  },
  {
    name: "3MF",
    extensions: ["3mf"],
    signature: ({ text }) => text.startsWith("PK\x03\x04"),
    up: "z",
    load: async () => (await import("./3mf/index.js")).read3mf,
  },
  {
    name: "scene",
    extensions: ["json"],
    signature: /^\s*\{.*"objects"\s*:\s*\[/s,
    text: true,
    genericExtension: true,
    load: async () => (await import("./scene-file/index.js")).readSceneFile,
  },
  {
    name: "NeRF",
    extensions: ["json"],
    signature: /^\s*\{(?=.*"frames"\s*:\s*\[).*"transform_matrix"\s*:/s,
    text: true,
    genericExtension: true,
    load: async () => (await import("./cameras/nerf.js")).readTransforms,
  },
  {
    name: "cameras.json",
    // A folder does not list it, since it is opened with the splats that it belongs to.
    extensions: [],
    signature: /^\s*\[\s*\{.*"img_name"\s*:/s,
    text: true,
    load: async () => (await import("./cameras/splat-run.js")).readRunCameras,
  },
  {
    name: "PLY",
    extensions: ["ply"],
    signature: /^\s*ply\s/i,
    text: true,
    load: async () => (await import("./ply/index.js")).readPly,
    checkHead: async (head) => (await import("./ply/header.js")).checkPlyHead(head),
  },
  {
    name: "LAS",
    extensions: ["las", "laz", "copc"],
    signature: /^LASF/,
    up: "z",
    readsRanges: true,
    load: async () => (await import("./las/index.js")).readLas,
    checkHead: async (head) => void (await import("./las/header.js")).readLasHeader(head),
  },
  {
    name: "PCD",
    extensions: ["pcd"],
    signature: /^(# \.PCD|FIELDS[ \t]+[xX][ \t])/m,
    up: "z",
    text: true,
    readsRanges: true,
    load: async () => (await import("./pcd/index.js")).readPcd,
    checkHead: async (head) => void (await import("./pcd/header.js")).readPcdHeader(head),
  },
  {
    name: "STEP",
    extensions: ["step", "stp", "stpz"],
    // IFC files are written in the same syntax.
    signature: ({ name, text }) =>
      text.startsWith("PK\x03\x04")
        ? /\.(stpz?|step)$/i.test(name)
        : /^\s*ISO-10303-21\s*;(?!.*FILE_SCHEMA\s*\(\s*\(\s*'IFC)/s.test(text),
    up: "z",
    text: true,
    load: async () => (await import("./step/index.js")).readStep,
  },
  {
    name: "IGES",
    extensions: ["iges", "igs"],
    // The first record of the start section.
    signature: /^.{72}S[ 0]{6}1/,
    up: "z",
    text: true,
    load: async () => (await import("./step/index.js")).readIges,
  },
  {
    name: "FBX",
    extensions: ["fbx"],
    signature: /^(Kaydara FBX|; FBX)/,
    text: true,
    load: async () => (await import("./fbx/index.js")).readFbx,
  },
  {
    name: "COLLADA",
    extensions: ["dae"],
    signature: /^\s*(?=<).*<COLLADA\b/s,
    text: true,
    load: async () => (await import("./collada/index.js")).readCollada,
  },
  {
    name: "URDF",
    extensions: ["urdf"],
    signature: /^\s*(?=<).*<robot[\s>]/s,
    up: "z",
    text: true,
    load: async () => (await import("./urdf/index.js")).readUrdf,
  },
  {
    name: "OFF",
    extensions: ["off", "coff", "noff"],
    signature: /^\s*(#[^\r\n]*[\r\n]\s*){0,100}(ST)?[CN]{0,2}4?n?OFF[\s\d]/,
    text: true,
    load: async () => (await import("./off/index.js")).readOff,
  },
  {
    name: "SPLAT",
    extensions: ["splat"],
    // It has no header, so only its name and its size tell it.
    signature: ({ name, size, text }) => /\.splat(\.gz)?$/i.test(name) && size % 32 === 0 && !/^ply\s/.test(text),
    load: async () => (await import("./splat/plain.js")).readPlainSplats,
  },
  {
    name: "KITTI",
    extensions: ["bin"],
    signature: (head) => scanWidthOf(head) !== undefined,
    up: "z",
    genericExtension: true,
    load: async () => (await import("./kitti/index.js")).readScan,
  },
  {
    name: "STL",
    extensions: ["stl"],
    signature: looksLikeStl,
    up: "z",
    load: async () => (await import("./stl/index.js")).readStl,
    checkHead: async (head) => (await import("./stl/index.js")).checkStlHead(head),
  },
  {
    name: "3DS",
    extensions: ["3ds"],
    // The main chunk, and in it the chunk of the version or of the editor.
    signature: ({ bytes }) => /^4d4d.{8}(0200|3d3d)/.test(bytes.toString("hex", 0, 8)),
    up: "z",
    load: async () => (await import("./3ds/index.js")).read3ds,
  },
  {
    name: "G-code",
    extensions: ["gcode", "bgcode", "gco", "bgc", "gx"],
    signature:
      /^(GCDE|xgcode )|^(G(1|2[18]|9[02])|M(82|83|104|140))[ \r\n]|^; ?(generated by \w*Slic|FLAVOR:|HEADER_BLOCK_START)/m,
    up: "z",
    text: true,
    load: async () => (await import("./gcode/index.js")).readGcode,
  },
  {
    name: "NC",
    extensions: ["nc", "ngc", "cnc", "tap", "gc", "g"],
    // A line with a move or a drilling cycle, and a coordinate.
    signature: /^[ \t]*([NGMSFT][\d.]+ *){0,8}G(0?[0-3]|8\d) *([GMSFR][-\d.]+ *){0,8}[XYZ] ?[-+.\d]/im,
    up: "z",
    text: true,
    genericExtension: true,
    load: async () => (await import("./gcode/index.js")).readGcode,
  },
  {
    name: "OpenSCAD",
    extensions: ["scad"],
    up: "z",
    isProgram: true,
    // The hosts run a program that the user names, and any other ends up here.
    load: async () => (file) =>
      Promise.reject(new FormatError(file, "an OpenSCAD program is run only if you name it yourself")),
  },
  {
    name: "OBJ",
    extensions: ["obj"],
    signature: /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m,
    readsOnThreads: true,
    text: true,
    load: async () => (await import("./obj/index.js")).readObj,
  },
  {
    name: "XYZ",
    extensions: ["xyz", "pts", "xyzrgb", "xyzn"],
    signature: looksLikePoints,
    up: "z",
    text: true,
    readsRanges: true,
    load: async () => (await import("./xyz/index.js")).readPointTable,
  },
  {
    name: "CSV",
    extensions: ["csv", "tsv"],
    signature: looksLikePoints,
    up: "z",
    text: true,
    readsRanges: true,
    genericExtension: true,
    load: async () => (await import("./xyz/index.js")).readPointTable,
  },
];

// glTF is in metres, and assimp scales to metres only from IFC. From other formats it copies the numbers,
// so those go to a format that states no unit.
const TO_GLTF = "convert it with: assimp export FILE model.glb";
const TO_OBJ = "convert it with: assimp export FILE model.obj";
const TO_STL = "convert it with: assimp export FILE model.stl";
const BLENDER = "import it into Blender and export it as glTF (.glb)";
const FREECAD = "open it in FreeCAD and export it as STL or 3MF";
const OWN_PROGRAM = "export it as STL, 3MF or glTF from the program that made it";
const CLOUDCOMPARE = "convert it with: CloudCompare -SILENT -O FILE -C_EXPORT_FMT PLY -SAVE_CLOUDS";

/** What people are likely to try that rastty does not read. */
export const FOREIGN_FORMATS: readonly ForeignFormat[] = [
  { kind: "a xacro file", extensions: ["xacro"], advice: "expand it with: xacro FILE > robot.urdf" },
  { kind: "an IFC file", extensions: ["ifc"], signature: /FILE_SCHEMA\s*\(\s*\(\s*'IFC/, advice: TO_GLTF },
  { kind: "a DXF file", extensions: ["dxf"], advice: TO_OBJ },
  { kind: "an AMF file", extensions: ["amf"], signature: /<amf\b/, advice: TO_STL },
  { kind: "an X3D file", extensions: ["x3d"], signature: /<X3D\b/, advice: TO_OBJ },
  { kind: "a game or animation model", extensions: ["x", "lwo", "md2", "md3", "ms3d", "smd", "pmx"], advice: TO_OBJ },
  { kind: "a VRML file", extensions: ["wrl", "vrml"], signature: /^#VRML/, advice: FREECAD },
  { kind: "a FreeCAD file", extensions: ["fcstd", "brep"], advice: FREECAD },
  {
    kind: "a Blender file",
    extensions: ["blend"],
    signature: /^BLENDER/,
    advice: "in Blender, choose File > Export > glTF 2.0",
  },
  { kind: "an Alembic file", extensions: ["abc"], signature: /^Ogawa/, advice: BLENDER },
  {
    kind: "a design program's own file",
    extensions: ["max", "ma", "mb", "c4d", "skp", "3dm", "f3d", "sldprt", "sldasm", "ipt", "dwg", "ztl"],
    advice: OWN_PROGRAM,
  },
  {
    kind: "a point cloud in another format",
    extensions: ["e57", "ptx"],
    signature: /^ASTM-E57/,
    advice: CLOUDCOMPARE,
  },
  {
    kind: "a Gaussian-splat file in another format",
    extensions: ["ksplat"],
    advice: "open it in SuperSplat and export it as PLY",
  },
  { kind: "a material library", extensions: ["mtl"], advice: "open the OBJ file that uses it" },
  {
    kind: "an archive",
    extensions: ["7z", "rar", "tar", "tgz", "xz", "bz2", "zst"],
    signature: /^(7z\xbc\xaf|Rar!|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd)/,
    advice: "unpack it first",
  },
  {
    kind: "a picture",
    extensions: ["png", "jpg", "jpeg", "gif", "bmp", "tga", "ppm", "webp", "tif", "tiff"],
    signature: /^(\x89PNG|\xff\xd8\xff|GIF8)/,
    advice: "open the model that uses it",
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

export function hasSignature({ signature }: KnownFormat, head: Head): boolean {
  return typeof signature === "function" ? signature(head) : (signature?.test(head.text) ?? false);
}

/** The one among `formats` that a file's name promises. */
export function findByName<Kind extends KnownFormat>(formats: readonly Kind[], name: string): Kind | undefined {
  const extension = /\.(\w+)$/.exec(name.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
  return (
    formats.find(({ names }) => names?.test(name)) ?? formats.find(({ extensions }) => extensions.includes(extension))
  );
}

const namesOf = (formats: readonly Format[]): string[] => formats.map(({ name }) => name).sort();

/** For the help text, which describes scene files apart. */
export const MODEL_FORMAT_NAMES: readonly string[] = namesOf(FORMATS.filter(({ name }) => name !== "scene"));
export const Z_UP_FORMAT_NAMES: readonly string[] = namesOf(FORMATS.filter(({ up }) => up === "z"));
