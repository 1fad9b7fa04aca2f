// Splits a step's code block into words. Quotes work as in a shell, but nothing is expanded and nothing is run.

import { Mistake } from "./mistake.js";

export interface Word {
  readonly text: string;
  readonly line: number;
}

const PROMPT = /^\s*[$%>]\s+/;
const PROGRAM = /^\s*(npx\s+)?rastty(\s|$)/;
/** `#101018` is a colour, and no comment. */
const COMMENT = /^#(?![\da-f]{3,8}(\s|$))/i;
/** Word processors curl the quotes. A backslash before a letter is part of a Windows path. */
const PIECE = /'([^']*)'|‘([^’]*)’|“([^”]*)”|"((?:\\["$`\\]|[^"])*)"|\\([^\p{L}\p{N}_.*])|([^\s'"‘“])/uy;

const callsRastty = (line: string): boolean => PROGRAM.test(line.replace(PROMPT, ""));

export const holdsCommand = (block: string): boolean => block.split("\n").some(callsRastty);

/** All the lines make one command, with or without a backslash at their ends. `rastty` itself is left out. */
export function wordsOf(block: string, firstLine: number): Word[] {
  const lines = block.split("\n");
  const hasPrompts = lines.some((text) => PROMPT.test(text));
  const words: Word[] = [];
  let isContinued = false;
  for (const [at, text] of lines.entries()) {
    const line = firstLine + at;
    const isOutput: boolean = hasPrompts && !isContinued && !PROMPT.test(text) && !/^\s*--/.test(text);
    if (isOutput) continue;
    if (callsRastty(text) && words.length > 0) throw secondCommand(line);
    const typed = text.replace(PROMPT, "").replace(PROGRAM, "").trimEnd();
    isContinued = typed.endsWith("\\");
    for (const word of split(isContinued ? typed.slice(0, -1) : typed, line)) words.push({ text: word, line });
  }
  return words;
}

export const secondCommand = (line: number): Mistake =>
  new Mistake(line, "a step has one command; give this one a ## heading of its own");

function* split(text: string, line: number): Generator<string> {
  for (let at = 0; at < text.length; at++) {
    if (/\s/.test(text[at])) continue;
    if (COMMENT.test(text.slice(at, at + 10))) return;
    let word = "";
    for (; at < text.length && !/\s/.test(text[at]); at = PIECE.lastIndex) {
      PIECE.lastIndex = at;
      const piece = PIECE.exec(text);
      if (!piece) throw new Mistake(line, `the quote ${text[at]} is never closed`);
      word += piece[4]?.replace(/\\(["$`\\])/g, "$1") ?? piece.slice(1).join("");
    }
    yield word;
  }
}
