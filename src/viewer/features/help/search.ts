// Which commands a typed text stands for, best first.
import type { Command, Context, ViewerContext } from "../../commands/command.js";
import { verdictOn } from "../../commands/controller.js";
import { keyLabel } from "../../text/keys.js";
import { folded } from "../../text/search.js";

export interface CommandRow {
  /** The line that it stands for. One that ends in a space still needs its value. */
  readonly line: string;
  readonly words: string;
  readonly key?: string;
  /** Why it does not apply now. */
  readonly obstacle?: string;
}

/** So many are shown before anything is typed. */
export const SUGGESTIONS = 12;

const LOOSE_MATCH = 10;

/** These suit any model, and so come after what suits this one, in this order. */
const EVERYDAY = [
  ...["next-input", "next-mode", "toggle-pause", "fit", "next-section", "measure", "info", "snapshot", "record"],
  ...["next-glyphs", "thumbnails", "reset", "toggle-edges", "toggle-shadows", "print-options"],
];

/** Searching for "colour" finds `color-by`, and the other way round. */
const simplified = (text: string): string => folded(text).replaceAll("colour", "color");

export function rowsFor(text: string, context: ViewerContext): CommandRow[] {
  const offered = context.commands
    .map((command) => ({ command, verdict: verdictOn(command, context) }))
    .filter(({ command, verdict }) => verdict !== false && !command.keys?.[0].endsWith("click"));
  const [, name, value] = /^\s*(\S+) +(.*)$/s.exec(text) ?? [];
  const valued = offered.find(({ command }) => command.name === name && command.argument)?.command;
  const values = valued ? valueRows(valued, value, context) : [];
  // "section move" is a search and no section. But a mistyped value must not run a command that it only resembles.
  if (valued && (values.length > 0 || value === "")) return values;

  const suggested = text.trim() === "" ? suggestions(context) : [];
  const scored = offered.map(({ command, verdict }) => {
    const { name, help, keys, argument } = command;
    const line = argument && argument.read("") === undefined ? `${name} ` : name;
    const row = {
      line,
      words: help,
      key: keys && keyLabel(keys[0]),
      obstacle: verdict === true ? undefined : String(verdict),
    };
    const place = suggested.indexOf(command);
    const match = command === valued ? 0 : scoreOf(command, text);
    const score = place >= 0 ? 1000 - place : match * (verdict === true ? 1 : 0.1);
    return { row, match, score };
  });
  const found = scored.filter(({ match }) => match > (valued ? LOOSE_MATCH : 0)).sort((a, b) => b.score - a.score);
  return [
    ...found.map(({ row }) => row),
    ...choiceRows(
      offered.map(({ command }) => command),
      text,
    ),
  ];
}

/** First what suits this model or this moment, and then what suits any. Quitting is always there. */
function suggestions(context: ViewerContext): Command[] {
  const isSuited = (command: Command): boolean => {
    const { name, isSuggested = EVERYDAY.includes(name) } = command;
    if (!isSuggested || verdictOn(command, context) !== true) return false;
    return isSuggested === true || (context.state.live !== undefined && isSuggested(context as Context));
  };
  const suited = context.commands.filter(isSuited);
  const rank = ({ name }: Command): number => EVERYDAY.indexOf(name);
  const [quit, others] = [true, false].map((wanted) => suited.filter(({ name }) => (name === "quit") === wanted));
  return [...others.sort((a, b) => rank(a) - rank(b)).slice(0, SUGGESTIONS - quit.length), ...quit];
}

/** 0 if it does not match. With nothing typed, all do. */
function scoreOf({ name, help, keys = [] }: Command, text: string): number {
  const [wanted, about] = [simplified(text.trim()), simplified(`${name} ${help}`)];
  const hasKey = keys.length > 0 ? 1 : 0;
  if (wanted === "") return 1 + hasKey;
  if (name === wanted.replaceAll(" ", "-")) return 100;
  if (keys.some((key) => keyLabel(key) === text)) return 50;
  const [words, own] = [wanted.split(/\s+/), about.split(/[^\p{L}\p{N}]+/u)];
  if (name.startsWith(wanted)) return 30 + hasKey;
  if (words.every((word) => own.some((each) => each.startsWith(word)))) return 20 + hasKey;
  if (words.every((word) => about.includes(word))) return LOOSE_MATCH - 1 + hasKey;
  return hasLettersOf(name, wanted) ? 5 : 0;
}

/** In order, but with any others between them. */
function hasLettersOf(name: string, letters: string): boolean {
  let at = 0;
  for (const letter of name) if (letter === letters[at]) at++;
  return at === letters.length;
}

/** What has been typed, if it is a value, and then its completions. */
function valueRows(command: Command, value: string, context: ViewerContext): CommandRow[] {
  const { name, argument } = command;
  const mayAsk = command.needsNoModel || context.state.live;
  const all = (mayAsk && command.completions?.(context as Context, value)) || argument?.choices || [];
  const matches = all.filter((each) => simplified(each).includes(simplified(value)));
  matches.sort((a, b) => Number(b.startsWith(value)) - Number(a.startsWith(value)));
  const isOwn =
    value !== "" && argument?.read(value) !== undefined && (matches.length === 0 || matches.includes(value));
  return [...new Set([...(isOwn ? [value] : []), ...matches])].map((each) => ({
    line: `${name} ${each}`,
    words: each,
  }));
}

/** "wireframe" finds `mode wireframe`. */
function choiceRows(commands: readonly Command[], text: string): CommandRow[] {
  const wanted = simplified(text.trim());
  if (wanted.length < 2) return [];
  return commands.flatMap(({ name, help, argument }) =>
    (argument?.choices ?? []).flatMap((choice) =>
      choice.startsWith(wanted) ? { line: `${name} ${choice}`, words: `${help}: ${choice}` } : [],
    ),
  );
}
