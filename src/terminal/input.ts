// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these match escape sequences

export interface MouseReport {
  /** `drag` is motion with a button held. */
  readonly action: "press" | "drag" | "release" | "wheel-up" | "wheel-down";
  readonly button: "left" | "middle" | "right" | "none";
  /** From 0. */
  readonly column: number;
  readonly row: number;
}

export interface InputListener {
  /** One whole key: a character or an escape sequence. */
  key(sequence: string): void;
  mouse(report: MouseReport): void;
  /** The terminal's answer to a query. */
  reply(sequence: string): void;
  /** Whether a reply is due, in which case a lone ESC is more likely the start of one. */
  expectsReply(): boolean;
}

const ESC = "\x1b";
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/** How long the rest of a sequence may take to follow its ESC, in milliseconds. */
const ESCAPE_WAIT = 50;
const ESCAPE_WAIT_FOR_REPLY = 500;
/** Longer than any real sequence. */
const MAX_PENDING = 1024;

// Control strings are told from Alt+], Alt+P and Alt+_ by how their replies begin.
const STRING_START = String.raw`\x1b(?:\]\d|P[\d>!]|_G)[^\x00-\x1f]*`;
const UNFINISHED = new RegExp(
  String.raw`(?:${STRING_START}\x1b?|\x1b(?:\[M[^\x1b]{0,2}|\[\[|\[[ -?]*|O[\d;]*|[\]P_])?)$`,
  "y",
);
const REPLY = new RegExp(String.raw`${STRING_START}(?:\x07|\x1b\\)|\x1b\[(?:[?>=][ -?]*[@-~]|[ -?]*[nty])`, "y");
const MOUSE = /\x1b\[<(\d+);(\d+);(\d+)([Mm])/y;
/** Reports from a terminal that lacks SGR mouse mode, and sequences that something cut short. */
const JUNK = new RegExp(String.raw`\x1b\[M[^\x1b]{3}|\x1b\[<[ -?]*[@-~]?|${STRING_START}|\x1b\[[ -?]*(?![ -~])`, "y");
const KEY = /\x1b(?:\[\[?[ -?]*[@-~]|O[\d;]*[@-~]|[ -~])|./suy;

/** Cuts a terminal's input into whole keys, mouse reports and replies, however it is split or run together. Pastes are dropped. */
export class InputSplitter {
  readonly #decoder = new TextDecoder();
  #pending = "";
  #isPasting = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(readonly listener: InputListener) {}

  feed(bytes: Uint8Array): void {
    const text = this.#pending + this.#decoder.decode(bytes, { stream: true });
    this.#dropPending();
    let at = 0;
    const matches = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = at;
      return pattern.exec(text);
    };
    while (at < text.length && !matches(UNFINISHED)) {
      const reply = matches(REPLY);
      const mouse = matches(MOUSE);
      const other = reply ?? mouse ?? matches(JUNK);
      const [sequence] = other ?? (matches(KEY) as RegExpExecArray);
      at += sequence.length;
      if (reply) this.listener.reply(sequence);
      else if (sequence === PASTE_START || sequence === PASTE_END) this.#isPasting = sequence === PASTE_START;
      else if (this.#isPasting) continue;
      else if (mouse) this.#report(mouse);
      else if (!other) this.listener.key(sequence);
    }
    // Only the start of an endless sequence is kept: enough to go on skipping it.
    this.#pending = text.length - at > MAX_PENDING ? text.slice(at, at + 3) + text.slice(-1) : text.slice(at);
    if (this.#pending === ESC && !this.#isPasting) this.#awaitEscape();
  }

  /** Drops any unfinished sequence or paste. */
  reset(): void {
    this.#isPasting = false;
    this.#dropPending();
  }

  #dropPending(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#pending = "";
  }

  #awaitEscape(): void {
    const expire = (): void => {
      if (this.#timer !== timer) return;
      this.reset();
      this.listener.key(ESC);
    };
    // After a long frame, timers run before waiting input is read, and the rest of the sequence may be in that input.
    const wait = this.listener.expectsReply() ? ESCAPE_WAIT_FOR_REPLY : ESCAPE_WAIT;
    const timer = setTimeout(() => setImmediate(expire), wait);
    this.#timer = timer;
  }

  #report([, code, column, row, ending]: RegExpExecArray): void {
    const bits = Number(code);
    const isWheel = bits >= 64;
    // Sideways scrolling and extra buttons.
    if (bits >= 128 || (isWheel && bits & 2)) return;
    const click = ending === "m" ? "release" : bits & 32 ? "drag" : "press";
    this.listener.mouse({
      action: isWheel ? (bits & 1 ? "wheel-down" : "wheel-up") : click,
      button: isWheel ? "none" : (["left", "middle", "right", "none"] as const)[bits & 3],
      column: coordinate(column),
      row: coordinate(row),
    });
  }
}

const coordinate = (digits: string): number => Math.min(Math.max(Number(digits) - 1, 0), 0xffff);
