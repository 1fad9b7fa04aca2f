// USD's text form, usda.
import { posix } from "node:path";
import type { Steps } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";
import { quote } from "../scanner.js";
import { asNumbers, CompositionArc, PrimSpec, specIn, TimeSamples } from "./layer.js";

const WORD = /[^\s()[\]{}=,;"'@<#]+/y;
const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|-?inf\b|nan\b/iy;
const BLANK = /\s+|(?:#|\/\/)[^\r\n]*/y;
const NAMED_VALUES = new Map<string, unknown>([
  ["None", null],
  ["true", 1],
  ["false", 0],
]);
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };
const SPECIFIERS = ["def", "over", "class"];
const LIST_EDITS = ["add", "append", "prepend", "delete", "reorder"];
const QUALIFIERS = ["custom", "uniform", "varying", "config"];
/** Where the binary form has another name for a field. */
const FIELD_NAMES = new Map([
  ["inherits", "inheritPaths"],
  ["variants", "variantSelection"],
  ["connect", "connectionPaths"],
]);
const ARC_FIELDS = ["references", "payload", "subLayers"];
const VALUES_A_STEP = 2 ** 14;

type Settable = Map<string, unknown>;

export function* readUsdText(file: InputFile): Steps<PrimSpec> {
  checkLimit(file, "bytes of USD text", file.bytes.length);
  return yield* new TextReader(file).layer();
}

class TextReader {
  readonly #text: string;
  #at = 0;
  #specs = 0;
  #values = 0;
  /** The prim that relative paths start from. */
  #path = "/";

  constructor(private readonly file: InputFile) {
    this.#text = bufferOf(file.bytes).toString();
  }

  *layer(): Steps<PrimSpec> {
    const root = new PrimSpec();
    yield* this.#metadata(root.fields as Settable);
    while (this.#peek()) yield* this.#statement(root, 0);
    return root;
  }

  *#statement(spec: PrimSpec, depth: number): Steps<void> {
    if (this.#take(";")) return;
    checkLimit(this.file, "USD prims and properties", ++this.#specs);
    const word = this.#word();
    if (SPECIFIERS.includes(word)) {
      const type = /["']/.test(this.#peek()) ? undefined : this.#word();
      const [name, outer] = [this.#string(), this.#path];
      const child = specIn(spec.children, name);
      (child.fields as Settable).set("specifier", SPECIFIERS.indexOf(word)).set("typeName", type);
      this.#path = `${outer === "/" ? "" : outer}/${name}`;
      yield* this.#body(child, depth + 1);
      this.#path = outer;
    } else if (word === "variantSet") {
      const set = this.#string();
      this.#expect("=");
      this.#expect("{");
      while (!this.#take("}")) yield* this.#body(specIn(spec.variants, `${set}=${this.#string()}`), depth + 1);
    } else yield* this.#property(spec, word);
  }

  *#body(spec: PrimSpec, depth: number): Steps<void> {
    checkLimit(this.file, "levels of nesting", depth);
    yield* this.#metadata(spec.fields as Settable);
    this.#expect("{");
    while (!this.#take("}")) yield* this.#statement(spec, depth);
  }

  *#property(spec: PrimSpec, first: string): Steps<void> {
    let type = LIST_EDITS.includes(first) ? this.#word() : first;
    while (QUALIFIERS.includes(type)) type = this.#word();
    if (this.#take("[")) this.#expect("]");
    // `reorder nameChildren = [...]` has no name.
    const [name, suffix] = this.#peek() === "=" ? [type] : this.#word().split(".");
    const fields = (spec.properties.get(name) ?? new Map()) as Settable;
    spec.properties.set(name, fields.set("typeName", type));
    if (this.#take("=")) {
      const field = FIELD_NAMES.get(suffix) ?? suffix ?? (type === "rel" ? "targetPaths" : "default");
      const value = field === "timeSamples" ? yield* this.#samples(type) : yield* this.#value(type);
      store(fields, field, value, first);
    }
    yield* this.#metadata(fields);
  }

  *#samples(type: string): Steps<TimeSamples> {
    const samples: [number, unknown][] = [];
    this.#expect("{");
    while (!this.#take("}")) {
      const time = this.#number() ?? this.#fail("a time");
      this.#expect(":");
      samples.push([time, yield* this.#value(type)]);
      this.#take(",");
    }
    samples.sort(([a], [b]) => a - b);
    return new TimeSamples(
      samples.map(([time]) => time),
      (index) => samples[index][1],
    );
  }

  *#metadata(fields: Settable): Steps<void> {
    if (!this.#take("(")) return;
    while (!this.#take(")")) {
      if (this.#take(";")) continue;
      if (/["']/.test(this.#peek())) {
        this.#string();
        continue;
      }
      const first = this.#word();
      const name = LIST_EDITS.includes(first) ? this.#word() : first;
      this.#expect("=");
      const value = ARC_FIELDS.includes(name) ? this.#arcs() : yield* this.#value(name);
      store(fields, FIELD_NAMES.get(name) ?? name, value, first);
    }
  }

  #arcs(): CompositionArc[] {
    const arc = (): CompositionArc => {
      const asset = this.#peek() === "@" ? this.#asset() : "";
      const path = this.#peek() === "<" || !asset ? this.#pathValue() : "";
      const start = this.#at;
      if (this.#peek() !== "(") return new CompositionArc(asset, path);
      this.#skipBrackets();
      const stated = (name: string) =>
        new RegExp(`\\b${name}\\s*=\\s*([^\\s;)]+)`).exec(this.#text.slice(start, this.#at))?.[1];
      return new CompositionArc(asset, path, [Number(stated("offset") ?? 0), Number(stated("scale") ?? 1)]);
    };
    if (this.#peek() === "N") return this.#word() === "None" ? [] : this.#fail("a reference");
    if (!this.#take("[")) return [arc()];
    const arcs: CompositionArc[] = [];
    for (; !this.#take("]"); this.#take(",")) arcs.push(arc());
    return arcs;
  }

  /** `type` is an attribute's type, or the name of a piece of metadata. */
  *#value(type: string): Steps<unknown> {
    if (++this.#values % VALUES_A_STEP === 0) yield this.#at / this.#text.length;
    const next = this.#peek();
    if (next === "{") return type === "variants" ? this.#selections() : this.#skipBrackets();
    if (next !== "[" && next !== "(") return this.#scalar();
    const [numbers, texts] = [new Growing(Float64Array), [] as unknown[]];
    let depth = 0;
    do {
      if (++this.#values % VALUES_A_STEP === 0) yield this.#at / this.#text.length;
      const mark = this.#peek();
      if (mark && "[(,)]".includes(mark)) {
        this.#at++;
        if (mark !== ",") depth += mark === "[" || mark === "(" ? 1 : -1;
        continue;
      }
      const item = this.#scalar();
      if (typeof item === "number") numbers.push(item);
      else texts.push(item);
    } while (depth > 0);
    if (texts.length > 0) return texts;
    const all = asNumbers(numbers.finish());
    // Text has the real part of a quaternion first.
    return type.startsWith("quat") ? all.map((_, at) => all[at % 4 === 3 ? at - 3 : at + 1]) : all;
  }

  #scalar(): unknown {
    const next = this.#peek();
    if (next === '"' || next === "'") return this.#string();
    if (next === "@") return this.#asset();
    if (next === "<") return this.#pathValue();
    const number = this.#number();
    if (number !== undefined) return number;
    const word = this.#word();
    return NAMED_VALUES.has(word) ? NAMED_VALUES.get(word) : word;
  }

  #selections(): Map<string, string> {
    const selections = new Map<string, string>();
    for (this.#expect("{"); !this.#take("}"); this.#take(";")) {
      this.#word();
      const set = String(this.#scalar());
      this.#expect("=");
      selections.set(set, this.#string());
    }
    return selections;
  }

  /** Passes over dictionaries and the like. */
  #skipBrackets(): true {
    let depth = 0;
    do {
      const mark = this.#peek() || this.#fail("a closing bracket");
      if (/["'@<]/.test(mark)) this.#scalar();
      else {
        this.#at++;
        depth += Number("{(".includes(mark)) - Number("})".includes(mark));
      }
    } while (depth > 0);
    return true;
  }

  #string(): string {
    const mark = this.#peek();
    if (mark !== '"' && mark !== "'") this.#fail("a name in quotes");
    return this.#quoted(mark, true).replace(/\\(.)/gs, (_, letter) => ESCAPES[letter] ?? letter);
  }

  #asset(): string {
    return this.#quoted("@", false);
  }

  #pathValue(): string {
    const end = this.#peek() === "<" ? this.#text.indexOf(">", this.#at) : -1;
    if (end < 0) this.#fail("a path");
    const path = this.#text.slice(this.#at + 1, end);
    this.#at = end + 1;
    return path && posix.resolve(this.#path, path).replace("/.", ".");
  }

  /** What lies between two marks, or between two runs of three. */
  #quoted(mark: string, hasEscapes: boolean): string {
    const text = this.#text;
    const fence = text.startsWith(mark.repeat(3), this.#at) ? mark.repeat(3) : mark;
    const start = this.#at + fence.length;
    for (let at = start; at < text.length; at += hasEscapes && text[at] === "\\" ? 2 : 1) {
      if (!text.startsWith(fence, at)) continue;
      this.#at = at + fence.length;
      return text.slice(start, at);
    }
    throw this.#fault(`${mark} is never closed`);
  }

  #number(): number | undefined {
    const text = this.#match(NUMBER);
    return text === undefined ? undefined : Number(text.endsWith("f") ? `${text.slice(0, -3)}Infinity` : text);
  }

  #word(): string {
    return this.#match(WORD) ?? this.#fail("a name or a value");
  }

  #match(pattern: RegExp): string | undefined {
    this.#peek();
    const start = this.#at;
    pattern.lastIndex = start;
    if (!pattern.test(this.#text)) return undefined;
    this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }

  /** The next character that is no space or comment. It is empty at the end. */
  #peek(): string {
    for (const text = this.#text; ; ) {
      const next = text.charAt(this.#at);
      if (next > "/" && next < "\x7f") return next;
      BLANK.lastIndex = this.#at;
      if (BLANK.test(text)) this.#at = BLANK.lastIndex;
      else if (text.startsWith("/*", this.#at))
        this.#at = (text.indexOf("*/", this.#at + 2) + 1 || text.length - 1) + 1;
      else return next;
    }
  }

  #take(mark: string): boolean {
    const isNext = this.#peek() === mark;
    if (isNext) this.#at++;
    return isNext;
  }

  #expect(mark: string): void {
    if (!this.#take(mark)) this.#fail(`"${mark}"`);
  }

  #fail(wanted: string): never {
    const [found] = this.#text.slice(this.#at, this.#at + 50).split(/\s/);
    throw this.#fault(found ? `expected ${wanted}, but found ${quote(found)}` : "the file is cut short");
  }

  #fault(cause: string): FormatError {
    let line = 1;
    for (let at = 0; at < this.#at; at++) if (this.#text.charCodeAt(at) === 10) line++;
    return new FormatError(this.file, cause, line);
  }
}

/** `edit` is the statement's first word, which may say how it changes a list. */
function store(fields: Settable, name: string, value: unknown, edit: string): void {
  if (edit === "delete" || edit === "reorder") return;
  if (!LIST_EDITS.includes(edit) || !fields.has(name)) fields.set(name, value);
  else fields.set(name, (edit === "prepend" ? [value, fields.get(name)] : [fields.get(name), value]).flat());
}
