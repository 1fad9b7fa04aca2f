// A <source> is an array of numbers, and an accessor that says how to read it as rows.

import { quote } from "../scanner.js";
import type { XmlNode } from "../xml/document.js";
import { numberOf } from "../xml/reader.js";
import type { Library } from "./library.js";

/** A count or an offset. */
export function wholeNumberIn(node: XmlNode, key: string, usual: number): number {
  const text = node.attribute(key);
  const value = text ? numberOf(text) : usual;
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw node.fault(`${key}=${quote(text ?? "")} is not a whole number`);
}

export function sourceOfInput(input: XmlNode, library: Library): XmlNode {
  const source = library.find("source", input.attribute("source"));
  if (!source) throw input.fault(`source ${quote(input.attribute("source") ?? "")} is not defined`);
  return source;
}

/** The source's rows, each as long as `blank`, which also has the values for the columns that it lacks. */
export function readSource(source: XmlNode, blank: readonly number[], library: Library): Float64Array {
  const accessor = source.find("technique_common", "accessor");
  const array = source.find("float_array") ?? library.find("float_array", accessor?.attribute("source"));
  if (!accessor || !array) throw source.fault("a source lacks its array or its accessor");
  const [numbers, size, params] = [array.numbers(), blank.length, accessor.all("param")];
  const stride = wholeNumberIn(accessor, "stride", params.length) || 1;
  const [count, offset] = ["count", "offset"].map((key) => wholeNumberIn(accessor, key, 0));
  // A parameter with no name is a column to pass over.
  const named = params.flatMap((param, column) => (param.attribute("name") ? column : []));
  const columns = (named.length > 1 ? named : [...blank.keys()]).filter((column) => column < stride).slice(0, size);
  const held = Math.max(0, Math.floor((numbers.length - offset - Math.max(0, ...columns) - 1) / stride) + 1);
  // Some exporters count the numbers instead of the rows.
  if (count > held && count !== numbers.length)
    throw accessor.fault(`the accessor states ${count} rows, but its array holds ${held}`);
  const rows = new Float64Array(size * Math.min(count, held));
  for (let at = 0, from = offset; at < rows.length; at += size, from += stride) {
    for (let part = 0; part < size; part++) {
      rows[at + part] = part < columns.length ? numbers[from + columns[part]] : blank[part];
    }
  }
  return rows;
}
