// Markdown as the lines of a caption. Its markup is dropped, and whatever is left is only ever text.

import { Lexer, type MarkedToken, type Token } from "marked";

const ENTITIES: Readonly<Record<string, string>> = {
  ...{ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" },
  ...{ deg: "°", times: "×", plusmn: "±", micro: "µ", copy: "©", ndash: "–", mdash: "—", hellip: "…", rarr: "→" },
};

/** A comment is for the speaker alone. */
export const withoutComments = (html: string): string => html.replace(/<!--.*?(-->|$)/gs, "");

/** One line for each paragraph, item, row and line of code. */
export function linesOf(block: Token): string[] {
  const token = block as MarkedToken;
  switch (token.type) {
    case "paragraph":
    case "heading":
    case "text":
      return inlineText(token.text).split("\n").filter(Boolean);
    case "blockquote":
      return token.tokens.flatMap(linesOf);
    case "list":
      return token.items.flatMap(({ tokens }, at) => {
        const [first = "", ...rest] = tokens.flatMap(linesOf);
        return [`${token.ordered ? `${Number(token.start) + at}.` : "•"} ${first}`, ...rest];
      });
    case "table":
      return [token.header, ...token.rows].map((cells) => cells.map(({ text }) => inlineText(text)).join(" · "));
    case "code":
      return token.text.split("\n").map(spaced).filter(Boolean);
    case "html":
      return [spaced(withoutComments(token.text))].filter(Boolean);
    default:
      return [];
  }
}

const spaced = (text: string): string => text.replace(/[ \t\n]+/g, " ").trim();

export const inlineText = (markdown: string): string =>
  Lexer.lexInline(markdown).map(textOf).join("").split("\n").map(spaced).join("\n");

function textOf(inline: Token): string {
  const token = inline as MarkedToken;
  if (token.type === "br" || /^<br *\/?>$/i.test(token.raw)) return "\n";
  if (token.type === "image") return "";
  if ("tokens" in token && token.tokens) return token.tokens.map(textOf).join("");
  const text = "text" in token ? token.text.replaceAll("\n", " ") : "";
  if (token.type === "html") return withoutComments(text);
  return token.type === "text" ? text.replace(/&(#?\w+);/g, (entity, name) => characterFor(name) ?? entity) : text;
}

function characterFor(entity: string): string | undefined {
  if (!entity.startsWith("#")) return Object.hasOwn(ENTITIES, entity) ? ENTITIES[entity] : undefined;
  const codePoint = Number(`0${entity.slice(1)}`);
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : undefined;
}
