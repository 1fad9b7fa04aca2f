import { Byte } from "../byte.js";
import { LIMITS, overLimit } from "../limits.js";
import { quote, type Scanner } from "../scanner.js";
import { SettingChanges } from "./changes.js";
import { ObjGeometry } from "./geometry.js";
import { Names } from "./parts.js";
import { Polypaint } from "./polypaint.js";
import type { LineRun } from "./runs.js";

/** Part of the format, but with no bearing on the picture, or on only that of curves and surfaces. */
const IGNORED = new Set(
  "vp cstype deg bmat step parm trim hole scrv sp end con mg bevel c_interp d_interp lod usemap ctech stech".split(" "),
);
/** These name files that are not read. */
const NAMES_FILES = /^(maplib|shadow_obj|trace_obj|call)$/;

/** Everything that an OBJ file says, line by line. */
export class Statements {
  readonly geometry: ObjGeometry;
  readonly polypaint = new Polypaint();
  readonly objects = new Names();
  readonly groups = new Names();
  readonly libraries = new Set<string>();
  readonly otherFiles = new Set<string>();
  /** Each name's number, by `Scanner.key`. Number 0, with no name, is for faces that have no material. */
  readonly materials = new Map([["", 0]]);
  readonly materialChanges = new SettingChanges();
  /** Their values are bit masks. */
  readonly smoothingChanges = new SettingChanges();
  /** Held back, so that a file that turns out to be no model gets its error alone. */
  readonly warnings = new Map<"unknown" | "free-form", string>();
  readonly #smoothingGroups = new Map<string, number>();

  constructor(private readonly scanner: Scanner) {
    this.geometry = new ObjGeometry(scanner);
  }

  /** Reads the statements that begin in a piece of the file. `runs` are those that were found in it. */
  readPiece(start: number, length: number, runs: readonly LineRun[]): void {
    const { scanner, geometry } = this;
    for (const run of runs) {
      this.#readUntil(start + run.start);
      // A statement runs past the start of a run if a backslash joins their lines.
      if (scanner.at === start + run.start && geometry.takeRun(run)) scanner.at = start + run.end;
    }
    this.#readUntil(start + length);
  }

  #readUntil(end: number): void {
    const { scanner } = this;
    while (scanner.at < end) {
      this.#readStatement();
      scanner.nextLine();
    }
  }

  /** The four statements that fill large files are told apart by their bytes, with no string made. */
  #readStatement(): void {
    const { scanner, geometry } = this;
    const { bytes } = scanner;
    const first = scanner.peek();
    if (first === 0) {
      if (bytes[scanner.at] === Byte.hash) this.polypaint.readComment(scanner, geometry.vertices.count);
      return;
    }
    const second = bytes[scanner.at + 1];
    if (second <= Byte.space && (first === Byte.f || first === Byte.v)) {
      scanner.at++;
      if (first === Byte.f) geometry.readFace();
      else geometry.readVertex();
    } else if (first === Byte.v && (second === Byte.t || second === Byte.n) && bytes[scanner.at + 2] <= Byte.space) {
      scanner.at += 2;
      if (second === Byte.t) geometry.readUv();
      else geometry.readNormal();
    } else this.#readOther(scanner.word());
  }

  #readOther(word: string): void {
    const { scanner, geometry } = this;
    const keyword = word.toLowerCase();
    // The first four get here after a byte order mark, in upper case, or as the last bytes of a file that is cut short.
    if (keyword === "v") geometry.readVertex();
    else if (keyword === "vt") geometry.readUv();
    else if (keyword === "vn") geometry.readNormal();
    else if (keyword === "f" || keyword === "fo") geometry.readFace();
    else if (keyword === "l") geometry.readLine();
    else if (keyword === "p") geometry.readPoints();
    else if (keyword === "o") this.objects.begin(scanner.key(), geometry);
    else if (keyword === "g") this.groups.begin(scanner.key(), geometry);
    else if (keyword === "s") this.#smooth(scanner.word().toLowerCase());
    else if (keyword === "usemtl") this.#useMaterial(scanner.key());
    else if (keyword === "mtllib") this.libraries.add(scanner.rest());
    else if (NAMES_FILES.test(keyword)) this.#noteFiles(keyword, scanner.rest());
    else if (/^(curv2?|surf)$/.test(keyword)) this.#warn("free-form", "free-form curves and surfaces are not drawn");
    else if (/^[^#]/.test(keyword) && !IGNORED.has(keyword))
      this.#warn("unknown", `skipped the unknown statement ${quote(word)}`);
  }

  #useMaterial(name: string): void {
    const { materials } = this;
    if (!materials.has(name)) materials.set(name, materials.size);
    if (materials.size > LIMITS.materials) throw this.scanner.fault(overLimit("materials"));
    this.materialChanges.set(materials.get(name) ?? 0, this.geometry);
  }

  /** A mask has 32 bits, so further groups take them again in turn. */
  #smooth(group: string): void {
    const groups = this.#smoothingGroups;
    if (!groups.has(group)) groups.set(group, /^(off|0|null|)$/.test(group) ? 0 : 2 ** (groups.size % 32));
    this.smoothingChanges.set(groups.get(group) ?? 0, this.geometry);
  }

  /** A space may separate names or be part of one. */
  #noteFiles(keyword: string, text: string): void {
    for (const name of [text, ...text.split(/\s+/)]) if (name !== "") this.otherFiles.add(name);
    if (keyword === "call") this.#warn("unknown", `skipped the call of ${quote(text)}`);
  }

  #warn(kind: "unknown" | "free-form", cause: string): void {
    if (!this.warnings.has(kind)) this.warnings.set(kind, this.scanner.fault(cause).message);
  }
}
