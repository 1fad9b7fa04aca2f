// Finds the steps in a talk's Markdown. docs/talks.md describes the format, which people's files depend on.

import { Lexer, type MarkedToken, Tokenizer, type Tokens } from "marked";
import { Mistake } from "./mistake.js";
import { inlineText, linesOf, withoutComments } from "./plain-text.js";
import { holdsCommand, secondCommand, type Word, wordsOf } from "./words.js";

export interface WrittenStep {
  /** Of its command, or else of its heading. */
  readonly line: number;
  readonly title: string;
  readonly caption: readonly string[];
  /** None if it has no code block. */
  readonly words: readonly Word[];
}

interface Block {
  readonly token: MarkedToken;
  readonly line: number;
}

/** About a screen of 80 by 24. It also bounds the time that unmatched emphasis takes to parse. */
const MAX_CAPTION = 2000;
const FRONT_MATTER = /^---[ \t]*\n(?=\w[\w-]*:).*?\n(---|\.\.\.)[ \t]*(?=\n|$)/s;
const SHELLS = /^(|sh|bash|zsh|fish|shell|console|shell-?session|terminal|powershell|ps1|cmd|bat|rastty)$/i;

/** The lexer calls itself for each quote or list that is inside another. */
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){100}/;

/** HTML is text like any other. Taken for a block, a lone `<script>` would hide all the steps after it. */
class CommentsOnly extends Tokenizer {
  override html(text: string): Tokens.HTML | undefined {
    return /^ {0,3}<!--/.test(text) ? super.html(text) : undefined;
  }
}

export function stepsIn(markdown: string): WrittenStep[] {
  const sections: Block[][] = [];
  let section: Block[] = [];
  for (const block of blocksOf(markdown)) {
    const depth = block.token.type === "heading" ? block.token.depth : Infinity;
    // What stands under a # heading is not shown.
    if (depth <= 2) section = [];
    if (depth === 2) sections.push(section);
    section.push(block);
  }
  return sections.map(stepOf);
}

function* blocksOf(markdown: string): Generator<Block> {
  const text = markdown.replace(/\r\n?/g, "\n").replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ""));
  const tooDeep = text.split("\n").findIndex((each) => TOO_DEEP.test(each));
  if (tooDeep >= 0) throw new Mistake(tooDeep + 1, "quotes or lists are nested too deeply");
  let [line, counted, end] = [1, 0, 0];
  for (const token of new Lexer({ gfm: true, tokenizer: new CommentsOnly() }).blockTokens(text, []) as MarkedToken[]) {
    // The lexer drops some text, such as a link's second definition, so each block is looked for by its first line.
    const start = Math.max(end, text.indexOf(token.raw.split("\n", 1)[0], end));
    for (; counted < start; counted++) if (text[counted] === "\n") line++;
    end = start + token.raw.trimEnd().length;
    if (token.type === "code") checkClosed(token, line);
    if (token.type === "html" && !token.raw.includes("-->")) throw new Mistake(line, "this comment is never closed");
    yield { token, line };
  }
}

/** An open block would take in the steps after it, with no sign of why they are gone. */
function checkClosed({ raw, codeBlockStyle }: Tokens.Code, line: number): void {
  if (codeBlockStyle) return;
  const [first, ...rest] = raw.trim().split("\n");
  const [fence] = /^(`+|~+)/.exec(first) ?? [""];
  const isClosed = rest.at(-1)?.trim().startsWith(fence);
  const runsOn = holdsCommand(rest[0] ?? "") && rest.some((text) => text.startsWith("## "));
  if (!isClosed || runsOn) throw new Mistake(line, "this code block is never closed");
}

function stepOf([heading, ...blocks]: readonly Block[]): WrittenStep {
  const code = blocks.filter((block): block is Block & { token: Tokens.Code } => block.token.type === "code");
  const [named, second] = code.filter(({ token }) => holdsCommand(token.text));
  if (second) throw secondCommand(second.line);
  const command = named ?? code.find(({ token }) => !token.codeBlockStyle && SHELLS.test(token.lang ?? ""));
  const prose = blocks.filter((block) => block !== command).map(({ token }) => token);
  const length = [heading.token, ...prose].reduce((sum, { raw }) => sum + withoutComments(raw).trim().length, 0);
  if (length > MAX_CAPTION) {
    throw new Mistake(heading.line, `the caption has ${length} characters, and the limit is ${MAX_CAPTION}`);
  }
  const line = command ? command.line + Number(!command.token.codeBlockStyle) : heading.line;
  return {
    line,
    title: inlineText((heading.token as Tokens.Heading).text).replaceAll("\n", " "),
    caption: prose.flatMap(linesOf),
    words: command ? wordsOf(command.token.text, line) : [],
  };
}
