// Finds the header and the first rows of a table of points, in the start of a text file.
import type { Head } from "../head.js";
import { bestSeparator, fieldsOf, isComment, isNumber, type Separator } from "./fields.js";

/** Titles, comments and a scanner's own notes may take so many lines before the first point. */
const MOST_PREAMBLE_LINES = 200;
const MOST_ROWS = 500;

const AXIS_NAMES = [
  /^((pos|position|point|coord|coordinate)s?)?(x|easting|east)(coord|coordinate|pos|position)?$|^points0$/,
  /^((pos|position|point|coord|coordinate)s?)?(y|northing|north)(coord|coordinate|pos|position)?$|^points1$/,
  /^((pos|position|point|coord|coordinate)s?)?z(coord|coordinate|pos|position)?$|^points2$/,
];
const DEGREE_NAMES = [/^(gps)?(longitude|long?|lng)(deg|degrees|dd)?$/, /^(gps)?(latitude|lat)(deg|degrees|dd)?$/];
const HEIGHT_NAME = /^(gps|ellipsoid(al)?|ortho(metric)?)?(elevation|elev?|height|altitude|alt|h)(msl)?$/;

export interface TableShape {
  readonly separator: Separator;
  /** How many lines come before the first row. */
  readonly skipped: number;
  /** The header's fields, if there is one, and those among them that are x, y and z, if it says. */
  readonly names: readonly string[] | undefined;
  readonly axes: readonly number[] | undefined;
  readonly rows: readonly (readonly string[])[];
}

/** In lower case, and with no unit or punctuation: "X [m]" is "x". */
export const plainHeading = (name: string): string =>
  name.toLowerCase().replace(/\(.*?\)|\[.*?\]|[_ ](m|mm|cm|ft|feet|met(er|re)s)$|[^a-z0-9]/g, "");

const countNumbers = (fields: readonly string[]): number => fields.filter(isNumber).length;

function axesIn(names: readonly string[]): number[] | undefined {
  const plain = names.map(plainHeading);
  const axes = AXIS_NAMES.map((pattern) => plain.findIndex((name) => pattern.test(name)));
  if (axes[0] < 0 || axes[1] < 0)
    axes.splice(0, 2, ...DEGREE_NAMES.map((pattern) => plain.findIndex((name) => pattern.test(name))));
  if (axes[2] < 0) axes[2] = plain.findIndex((name) => HEIGHT_NAME.test(name));
  return axes.includes(-1) ? undefined : axes;
}

/** Whether the columns for x and y are longitude and latitude. */
export const isInDegrees = ({ names, axes }: TableShape): boolean =>
  Boolean(names && axes && DEGREE_NAMES[0].test(plainHeading(names[axes[0]])));

/** `isWhole` is false if the text may end within a line. Undefined if no line has three numbers. */
export function shapeOfTable(text: string, isWhole: boolean): TableShape | undefined {
  const lines = text.split(/\r\n?|\n/, MOST_PREAMBLE_LINES + MOST_ROWS);
  if (!isWhole && lines.length > 1) lines.pop();
  const separatorOf = (line: string): Separator => bestSeparator(line, countNumbers);
  const isRow = (line: string): boolean => {
    const fields = fieldsOf(line, separatorOf(line));
    // A title may hold numbers too, but it is words and spaces for the most part.
    return !isComment(line) && countNumbers(fields) >= (separatorOf(line) === " " ? Math.max(3, fields.length / 2) : 3);
  };
  const skipped = lines.slice(0, MOST_PREAMBLE_LINES).findIndex(isRow);
  if (skipped < 0) return undefined;
  const separator = separatorOf(lines[skipped]);
  const rows = lines
    .slice(skipped)
    .filter((line) => !isComment(line))
    .map((line) => fieldsOf(line, separator))
    .filter((fields) => countNumbers(fields) >= 3);

  const above = lines.slice(0, skipped).reverse();
  const headers = above.map((line) => {
    const bare = line.replace(/^\s*(#|\/\/|%)+\s*/, "");
    const own = fieldsOf(bare, separator);
    return axesIn(own)
      ? own
      : fieldsOf(
          bare,
          bestSeparator(bare, (names) => Number(axesIn(names) !== undefined)),
        );
  });
  const isPlainHeader = (names: string[]): boolean =>
    names.length === rows[0].length && names.some((name) => /[a-z]/i.test(name));
  const names =
    headers.find(axesIn) ??
    above
      .filter((line) => !isComment(line))
      .map((line) => fieldsOf(line, separator))
      .find(isPlainHeader);
  return { separator, skipped, names, axes: names && axesIn(names), rows };
}

/** For a file whose name does not promise a cloud: its header names x, y and z, or it is nothing but rows like points. */
export function looksLikePoints({ text, bytes, size }: Head): boolean {
  if (text.includes("\0")) return false;
  const table = shapeOfTable(text, bytes.length >= size);
  if (!table || table.names) return table?.axes !== undefined;
  const { rows, skipped } = table;
  const filled = rows.map((row) => row.filter(Boolean));
  const lines = text
    .split(/\r\n?|\n/, skipped + rows.length)
    .filter((line) => /[a-df-z]/i.test(line) && !isComment(line));
  return (
    lines.length === 0 &&
    filled.every((row) => row.length === filled[0].length && row.length <= 12 && row.every(isNumber)) &&
    [0, 1, 2].every((axis) => filled.some((row) => /[.,]/.test(row[axis])))
  );
}
