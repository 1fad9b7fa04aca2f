// Checks for what programs pass to the library, most of which are plain JavaScript. Each error names the argument.

/** For example: `opacity must be a number from 0 to 1, not 50`. */
export function wrongArgument(name: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${expected}, not ${describe(value)}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function (call it)";
  if (value instanceof Promise) return "a promise (await it)";
  if (isList(value)) {
    const isShort = value.length <= 4 && Array.from(value).every((item) => !isList(item));
    return isShort ? `[${Array.from(value, describe).join(", ")}]` : `a list of ${value.length}`;
  }
  if (typeof value !== "object" || value === null) return String(value);
  return `an object with ${Object.keys(value).slice(0, 4).join(", ") || "no keys"}`;
}

/** A plain or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function numberFrom(value: unknown, name: string, min = -Infinity, max = Infinity): number {
  if (typeof value === "number" && Number.isFinite(value) && value >= min && value <= max) return value;
  throw wrongArgument(name, `a ${min === -Infinity ? "finite " : ""}number${rangeInWords(min, max)}`, value);
}

export function wholeNumberFrom(value: unknown, name: string, min = 0, max = Infinity): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  throw wrongArgument(name, `a whole number${rangeInWords(min, max)}`, value);
}

function rangeInWords(min: number, max: number): string {
  if (min === -Infinity) return "";
  return max === Infinity ? `, ${min} or more` : ` from ${min} to ${max}`;
}

/** The list itself, if it holds exactly `count` finite numbers. */
export function numbersFrom<List>(value: List, name: string, count: number): List {
  if (isList(value) && value.length === count && Array.prototype.every.call(value, Number.isFinite)) return value;
  throw wrongArgument(name, `${count} finite numbers`, value);
}

export function booleanFrom(value: unknown, name: string): boolean {
  if (typeof value === "boolean" || value === 0 || value === 1) return Boolean(value);
  throw wrongArgument(name, "true or false", value);
}

export function choiceFrom<Choice>(value: unknown, name: string, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw wrongArgument(name, `one of ${choices.map(describe).join(", ")}`, value);
}

/** A misspelt setting would otherwise do nothing, and say nothing. */
export function checkSettings(settings: unknown, owner: string, known: readonly string[]): void {
  if (typeof settings !== "object" || settings === null || isList(settings) || settings instanceof Promise) {
    throw wrongArgument(`the settings of ${owner}`, `an object such as { ${known[0]}: ... }`, settings);
  }
  for (const key in settings) {
    if (settings[key as keyof object] === undefined || known.includes(key)) continue;
    throw new TypeError(`${owner} has no setting ${describe(key)}; it has ${known.join(", ")}`);
  }
}
