// A whole XML file as a tree, for formats whose elements refer to each other in any order.

import { decode } from "saxen";
import type { Progress } from "../../threads/steps.js";
import { bufferOf } from "../byte.js";
import { Decimal, readDecimal } from "../decimal.js";
import { Growing } from "../growing.js";
import { checkLimit } from "../limits.js";
import { type FileBytes, FormatError } from "../reader.js";
import { type XmlElement, XmlReader } from "./reader.js";

const STEP_BYTES = 2 ** 17;
const SPACE = 0x20;

export class XmlNode {
  readonly children: XmlNode[] = [];
  /** As it is written, with its entities. */
  rawText = "";

  /** `ordinal` is how many elements begin before it. */
  constructor(
    readonly element: XmlElement,
    private readonly ordinal: number,
    private readonly file: FileBytes,
  ) {}

  get name(): string {
    return this.element.name;
  }

  get text(): string {
    return decode(this.rawText.trim());
  }

  attribute(key: string): string | undefined {
    const value = this.element.attributes[key];
    return value && decode(value);
  }

  all(name: string): XmlNode[] {
    return this.children.filter((child) => child.name === name);
  }

  /** The first child with the first name, then the first child of that with the next, and so on. */
  find(...path: string[]): XmlNode | undefined {
    return path.reduce<XmlNode | undefined>((node, name) => node?.children.find((child) => child.name === name), this);
  }

  /** All below it, parents first. */
  descendants(): XmlNode[] {
    const nodes = [...this.children];
    for (const node of nodes) for (const child of node.children) nodes.push(child);
    return nodes;
  }

  /** The words of its text. One that is not a number is NaN. */
  numbers(): Float64Array {
    const bytes = Buffer.from(this.rawText, "latin1");
    const values = new Growing(Float64Array, 1 + (bytes.length >> 2));
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] <= SPACE) continue;
      const target = values.reserve(values.length + 1);
      const end = readDecimal(bytes, at, target, values.length, Decimal.comma | Decimal.exponent);
      while (bytes[at] > SPACE) at++;
      if (at !== end) target[values.length] = Number.NaN;
      values.length++;
    }
    return values.finish();
  }

  /** An error at its line. Counting lines for every element would be slow, so this reads the file again up to here. */
  fault(cause: string): FormatError {
    let [passed, found]: [number, FormatError?] = [0];
    const reader = new XmlReader(this.file, {
      expectsLongText: true,
      open: (_, fault) => {
        if (passed++ === this.ordinal) found = fault(cause);
      },
    });
    for (const chunk of chunksOf(this.file)) if (!found) reader.read(chunk);
    if (!found) reader.end();
    return found ?? new FormatError(this.file, cause);
  }
}

/** Returns the outermost element, which must be called `rootName`. */
export async function readDocument(file: FileBytes, rootName: string, progress: Progress): Promise<XmlNode> {
  checkLimit(file, "bytes of XML", file.bytes.length);
  const open: XmlNode[] = [];
  let [count, done, root]: [number, number, XmlNode?] = [0, 0];
  const closeDownTo = (element: XmlElement | undefined): XmlNode | undefined => {
    while (open.length > 0 && open[open.length - 1].element !== element) open.pop();
    return open.at(-1);
  };
  const reader = new XmlReader(file, {
    expectsLongText: true,
    open(element, fault) {
      if (!root && element.name !== rootName)
        throw fault(`it begins with <${element.name.slice(0, 40)}>, where <${rootName}> was expected`);
      const node = new XmlNode(element, count++, file);
      checkLimit(file, "XML elements", count);
      closeDownTo(element.parent)?.children.push(node);
      open.push(node);
      root ??= node;
    },
    text(text, within) {
      const node = closeDownTo(within);
      if (node?.children.length === 0) node.rawText += text;
    },
  });
  for (const chunk of chunksOf(file)) {
    await progress((STEP_BYTES * done++) / file.bytes.length);
    reader.read(chunk);
  }
  reader.end();
  if (!root) throw new FormatError(file, `it has no <${rootName}> element`);
  return root;
}

function* chunksOf({ bytes }: FileBytes): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += STEP_BYTES) yield bufferOf(bytes).subarray(at, at + STEP_BYTES);
}
