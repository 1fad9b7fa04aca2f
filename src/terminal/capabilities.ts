// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these match escape sequences
import type { EnvironmentVariables } from "./color-depth.js";
import type { CellSize } from "./glyph-sets.js";
import { pack } from "./rgb.js";

/** What a terminal has said about itself. */
export interface Capabilities {
  /** Those that need special care, where they can be told by their replies. */
  readonly program?: "tmux" | "screen" | "apple" | "mosh" | "other";
  /** What it calls itself, with its version. */
  readonly name?: string;
  /** The first of its device attributes. */
  readonly model?: number;
  readonly truecolor?: boolean;
  /** 0xrrggbb. */
  readonly background?: number;
  readonly cell?: CellSize;
  /** The size of all the cells together, from terminals that do not give one cell's. */
  readonly textArea?: CellSize;
  readonly kitty?: boolean;
  /** It has read a picture from a file of ours, so it is on this machine. */
  readonly readsFiles?: boolean;
  readonly sixel?: boolean;
  readonly sixelColors?: number;
  readonly sixelLimit?: CellSize;
  /** The text area, cut down to the limit. */
  readonly sixelArea?: CellSize;
}

/** Every terminal answers this, and in order, so its reply shows that no earlier query is still to be answered. */
export const ASK_ATTRIBUTES = "\x1b[c";
/** A cell and the text area; then the largest sixel image and the room for one, which is all that Debian's xterm tells. */
export const ASK_SIZES = "\x1b[16t\x1b[14t\x1b[?2;4;0S\x1b[?2;1;0S";
const ASK_SIXEL_COLORS = "\x1b[?1;1;0S";
const ASK_BACKGROUND = "\x1b]11;?\x1b\\";
/** XTVERSION, and the secondary device attributes for terminals that lack it. */
const ASK_VERSION = "\x1b[>c\x1b[>q";
/** DECRQSS: sets a colour that no palette has, and asks what the current style is. */
const ASK_STYLE = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m";
/** XTGETTCAP, for the terminfo capabilities RGB and Tc in hexadecimal. */
const ASK_TERMINFO = "\x1bP+q524742\x1b\\\x1bP+q5463\x1b\\";
const ASK_KITTY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";

/** The queries that any terminal can be sent, and those that only one that skips unknown control strings can. */
export const PLAIN_QUERIES = ASK_BACKGROUND + ASK_SIZES + ASK_SIXEL_COLORS + ASK_VERSION;
export const STRING_QUERIES = ASK_STYLE + ASK_TERMINFO + ASK_KITTY;

/** The id in the query that asks a terminal to read a file. */
export const FILE_QUERY_ID = 32;

/** In the secondary device attributes: whole replies, and the types that are the letters S and T. */
const PROGRAMS_BY_REPLY: Readonly<Record<string, Capabilities["program"]>> = {
  "\x1b[>1;95;0c": "apple",
  "\x1b[>1;10;0c": "mosh",
};
const PROGRAMS_BY_TYPE: Readonly<Record<string, Capabilities["program"]>> = { 83: "screen", 84: "tmux" };
const VT102 = 6;

/**
 * Apple's Terminal, ConEmu and older Linux consoles print what is inside a control string. GNU screen passes it to the
 * outer terminal as text, and tmux takes some for a title. None of them would answer. SSH passes on no variable but
 * TERM, which may be anything, so the replies to `PLAIN_QUERIES` count too.
 */
export function takesStringQueries(environment: EnvironmentVariables, { program, model }: Capabilities): boolean {
  const { TERM = "", TERM_PROGRAM, ConEmuPID } = environment;
  if (/^(screen|tmux|linux)/.test(TERM) || TERM_PROGRAM === "Apple_Terminal" || ConEmuPID) return false;
  // The Linux console says that it is a VT102, and gives no version.
  return program ? program === "other" : model !== VT102;
}

export const isAttributesReply = (reply: string): boolean => /^\x1b\[\?[\d;]*c$/.test(reply);

/** What one reply tells, if anything. */
export function readCapabilities(reply: string, known: Capabilities = {}): Capabilities | undefined {
  if (isAttributesReply(reply)) {
    const [model, ...features] = reply.slice(3, -1).split(";").map(Number);
    return { model, sixel: features.includes(4) };
  }
  const version = /^\x1b\[>(\d+)[\d;]*c$/.exec(reply);
  if (version) return { program: PROGRAMS_BY_REPLY[reply] ?? PROGRAMS_BY_TYPE[version[1]] ?? "other" };
  if (reply.startsWith("\x1b_Gi=31;OK")) return { kitty: true };
  if (reply.startsWith(`\x1b_Gi=${FILE_QUERY_ID};OK`)) return { readsFiles: true };
  if (/^\x1bP[01]\$r.*48[:;]2[:;]+(\d+[:;])?1[:;]2[:;]3\D|^\x1bP1\+r(524742|5463)/.test(reply))
    return { truecolor: true };
  // tmux answers neither question, but takes 24-bit colour and reduces it itself for an outer terminal that lacks it.
  if (reply.startsWith("\x1bP>|tmux")) return { program: "tmux", truecolor: true };
  const name = /^\x1bP>\|([ -~]{1,80})/.exec(reply)?.[1];
  if (name) return { name };

  const color = /^\x1b\]11;rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(reply);
  if (color) {
    const [red, green, blue] = color.slice(1).map((hex) => (255 * Number.parseInt(hex, 16)) / (16 ** hex.length - 1));
    return { background: pack(Math.round(red), Math.round(green), Math.round(blue)) };
  }
  const size = /^\x1b\[([46]);([1-9]\d{0,4});([1-9]\d{0,4})t$/.exec(reply);
  if (size) return { [size[1] === "6" ? "cell" : "textArea"]: { width: Number(size[3]), height: Number(size[2]) } };
  const [, item, first, second] = /^\x1b\[\?([12]);0;([1-9]\d{0,4})(?:;(\d{1,5}))?S$/.exec(reply)?.map(Number) ?? [];
  if (item === 1) return { sixelColors: first };
  // The limit and the area come in the same form, and in that order.
  return item === 2 ? { sixelLimit: known.sixelArea, sixelArea: { width: first, height: second } } : undefined;
}

/** The terminals that are known to have what no query tells, by their names, and the first version that has it. `rastty` is our web page. */
const KNOWN_TO_HAVE = {
  iterm: { iterm2: 0, wezterm: 0, mintty: 0, konsole: 0, mlterm: 0, rastty: 0 },
  placeholders: { kitty: 0.028, ghostty: 0 },
  octants: { kitty: 0.04, ghostty: 0, foot: 1.02, vte: 7800 },
} satisfies Record<string, Record<string, number>>;

/** `name` is a terminal's own, such as `kitty(0.41.1)`, whose version counts as 0.041. */
export function isKnownToHave(ability: keyof typeof KNOWN_TO_HAVE, name = ""): boolean {
  const [, program = "", major = 0, minor = 0] = /^(\w+)[ (]*(\d+)?\.?(\d+)?/.exec(name.toLowerCase()) ?? [];
  const versions: Record<string, number> = KNOWN_TO_HAVE[ability];
  return Number(`${major}.${String(minor).padStart(3, "0")}`) >= versions[program];
}

/** The size of a cell, where the terminal has given a believable one. */
export function cellSizeOf(capabilities: Capabilities, columns: number, rows: number): CellSize | undefined {
  const { cell, textArea, sixelArea, sixelLimit } = capabilities;
  const isWhole = sixelArea && sixelLimit && sixelArea.width < sixelLimit.width && sixelArea.height < sixelLimit.height;
  const area = isWhole ? sixelArea : textArea;
  const size = cell ?? (area && { width: Math.floor(area.width / columns), height: Math.floor(area.height / rows) });
  if (!size) return undefined;
  const { width, height } = size;
  return width >= 2 && height <= 256 && height >= width && height <= 3 * width ? size : undefined;
}
