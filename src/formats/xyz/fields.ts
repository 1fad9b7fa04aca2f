// How a table of text is split into fields. It is kept light, since the table of formats sniffs with it.

/** Where two split a row equally well, the first wins. A space stands for any run of spaces and tabs. */
const SEPARATORS = [";", "\t", "|", " ", ","] as const;
export type Separator = (typeof SEPARATORS)[number];

const NUMBER = /^[-+]?((\d+(\.\d*|,\d+)?|[.,]\d+)(e[-+]?\d+)?|nan(\(\w*\))?|inf(inity)?)$/i;
/** Far more than any point needs. Longer lines are not looked at for their layout. */
const LONGEST_LINE = 8192;

export const isNumber = (field: string): boolean => NUMBER.test(field);

/** NaN for a field that is no number. */
export const numberIn = (field = ""): number => (isNumber(field) ? Number(field.replace(",", ".")) : Number.NaN);

export const isComment = (line: string): boolean => /^\s*(#|\/\/|%)/.test(line);

/** Trimmed, and with their quotes taken off. */
export function fieldsOf(line: string, separator: Separator): string[] {
  const text = separator === " " ? line.slice(0, LONGEST_LINE).trim() : line.slice(0, LONGEST_LINE);
  const fields = [""];
  let isQuoted = false;
  for (const character of text) {
    if (character === '"') isQuoted = !isQuoted;
    else if (isQuoted || (character !== separator && !(separator === " " && character === "\t"))) {
      fields[fields.length - 1] += character;
    } else if (separator !== " " || fields.at(-1) !== "") fields.push("");
  }
  return fields.map((field) => field.trim());
}

/** The separator that gives a line the highest score. */
export function bestSeparator(line: string, score: (fields: string[]) => number): Separator {
  const scores = SEPARATORS.map((separator) => score(fieldsOf(line, separator)));
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}
