// How a table of text is split into fields. It is kept light, since the table of formats sniffs with it.

/** Where two split a row equally well, the first wins. A space stands for any run of spaces and tabs. */
const SEPARATORS = [";", "\t", "|", " ", ","] as const;
export type Separator = (typeof SEPARATORS)[number];

const NUMBER = /^[-+]?((\d+(\.\d*|,\d+)?|[.,]\d+)(e[-+]?\d+)?|nan(\(\w*\))?|inf(inity)?)$/i;
/** Far more than any point needs. Longer lines are not looked at for their layout. */
const LONGEST_LINE = 8192;

/** Thousands as spreadsheets group them, where the decimal mark leaves no doubt. Text has a character for each byte. */
const GROUPED = /^([-+]?\d{1,3})((?:([.,' ]|\xc2?\xa0|\xe2\x80\xaf)\d{3})+)(?!\3)([.,]\d+)$/;
const MINUS_SIGN = "\xe2\x88\x92";

function plainNumber(field: string): string {
  const signed = field.replace(MINUS_SIGN, "-");
  const [, first, groups, , fraction] = GROUPED.exec(signed) ?? [];
  return first ? first + groups.replace(/\D/g, "") + fraction : signed;
}

export const isNumber = (field: string): boolean => NUMBER.test(plainNumber(field));

/** NaN for a field that is no number. */
export const numberOfField = (field = ""): number =>
  isNumber(field) ? Number(plainNumber(field).replace(",", ".")) : Number.NaN;

/** A spreadsheet's errors, such as #N/A, are no comments. */
export const isComment = (line: string): boolean => /^\s*(#(?!N\/A|[A-Z/0]+[!?])|\/\/|%)/.test(line);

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
