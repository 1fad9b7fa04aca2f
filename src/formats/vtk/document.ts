// The elements of one of VTK's XML files. Its numbers never go through the parser: they may be raw bytes, and are too many.
import { decode, Parser } from "saxen";
import { Byte, bufferOf } from "../byte.js";
import { checkLimit } from "../limits.js";
import { FormatError, type InputFile } from "../reader.js";

export interface VtkElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: VtkElement[];
  /** The first text within it. For `AppendedData`, all that follows the underscore which marks its start. */
  content?: Buffer;
}

/** Returns the root. */
export function readElements(file: InputFile): VtkElement {
  const bytes = bufferOf(file.bytes);
  const open: VtkElement[] = [{ name: "", attributes: {}, children: [] }];
  let count = 0;
  const parser = new Parser()
    .on("openTag", (name, attributes) => {
      const decoded = Object.entries(attributes()).map(([key, value]) => [key, decode(value)]);
      const element = { name, attributes: Object.fromEntries(decoded), children: [] };
      open.at(-1)?.children.push(element);
      checkLimit(file, "levels of nesting", open.push(element));
      checkLimit(file, "nodes", ++count);
    })
    .on("closeTag", () => void open.pop())
    .on("error", ({ message }) => {
      throw new FormatError(file, `not valid XML: ${message}`);
    });
  for (let at = bytes.indexOf("<"); at >= 0; ) {
    const end =
      bytes.toString("latin1", at, at + 4) === "<!--" ? bytes.indexOf("-->", at) + 3 : bytes.indexOf(">", at) + 1;
    if (end <= at) break;
    parser.write(bytes.toString("utf8", at, end));
    const element = open[open.length - 1];
    if (element?.name === "AppendedData") {
      element.content = bytes.subarray(bytes.indexOf("_", end) + 1 || bytes.length);
      return open[1];
    }
    at = bytes.indexOf("<", end);
    const text = bytes.subarray(end, Math.max(end, at));
    if (element && !element.content && text.some((byte) => byte > Byte.space)) element.content = text;
  }
  if (open.length !== 1 || open[0].children.length === 0) throw new FormatError(file, "the XML is cut short");
  return open[0].children[0];
}
