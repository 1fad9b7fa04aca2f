import type { z } from "zod";
import { FormatError, type InputFile, type NamedFile } from "./reader.js";
import { asUtf8 } from "./utf8.js";

/** A syntax error is given its line. If there is one, `repair` first gets a chance to mend the text. */
export function parseJson(file: NamedFile, bytes: Uint8Array, repair?: (text: string) => string): Promise<unknown> {
  return parseText(file, new TextDecoder().decode(asUtf8({ name: file.name, bytes })), repair);
}

async function parseText(file: NamedFile, text: string, repair?: (text: string) => string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    if (repair) return parseText(file, repair(text));
    // JSON.parse does not say where every error is, so a slower parser finds the first.
    const { printParseErrorCode, visit } = await import("jsonc-parser");
    const onError: import("jsonc-parser").JSONVisitor["onError"] = (code, offset, _length, line) => {
      const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      const cause = offset >= text.trimEnd().length ? "it ends too soon" : words.toLowerCase();
      throw new FormatError(file, `not valid JSON: ${cause}`, line + 1);
    };
    const begin = (_offset: number, _length: number, line: number, _column: number, path: () => unknown[]): void => {
      if (path().length > DEEPEST) throw new FormatError(file, "not valid JSON, and nested too deeply", line + 1);
    };
    visit(text, { onError, onArrayBegin: begin, onObjectBegin: begin }, { disallowComments: true });
    throw new FormatError(file, "not valid JSON");
  }
}

/** The slower parser recurses, so it must stop before the stack does. */
const DEEPEST = 500;

/** The first fault becomes one line with the path to the value: `objects[2].scale must be a number`. */
export function validate<Schema extends z.ZodType>(
  file: InputFile,
  schema: Schema,
  value: unknown,
  path: readonly PropertyKey[] = [],
): z.output<Schema> {
  // Options slow a check down, and a large file takes hundreds of thousands, so they wait until there is a fault.
  const quick = schema.safeParse(value);
  const result = quick.success ? quick : schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  // A misspelt key is the likelier cause when another is missing as well.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const key = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  throw new FormatError(file, `${formatPath([...path, ...issue.path, ...key]) || "the file"} ${issue.message}`);
}

export function formatPath(path: readonly PropertyKey[]): string {
  return path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at ? "." : ""}${String(key)}`)).join("");
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
  int: "a whole number",
  boolean: "true or false",
};

function explain(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
    case "too_small":
      if (issue.origin === "array") return `must hold ${issue.exact ? "" : "at least "}${issue.minimum} values`;
      return issue.origin === "string" ? "must not be empty" : `must be at least ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "array") return `must hold ${issue.exact ? "" : "at most "}${issue.maximum} values`;
      return `must be at most ${issue.maximum}`;
    case "unrecognized_keys":
      return "is not a known key";
    default:
      return "is not valid";
  }
}

/** What lies at a path within JSON of any shape. */
export function valueAt(json: unknown, path: readonly (string | number)[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], json) ?? undefined;
}
