export const COLOR_DEPTHS = ["truecolor", "256", "16", "none"] as const;
export type ColorDepth = (typeof COLOR_DEPTHS)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

/** The depth that the user's environment demands, if any. FORCE_COLOR beats NO_COLOR, and 1 asks for any colour at all. */
export function demandedColorDepth(environment: Environment): ColorDepth | undefined {
  const { FORCE_COLOR, NO_COLOR } = environment;
  if (FORCE_COLOR === undefined) return NO_COLOR ? "none" : undefined;
  if (FORCE_COLOR === "3") return "truecolor";
  if (FORCE_COLOR === "2") return "256";
  return ["", "1", "true"].includes(FORCE_COLOR) ? likelyDepth(environment) : "none";
}

/** The depth to use before, or without, asking the terminal itself. */
export function colorDepthOf(environment: Environment): ColorDepth {
  return demandedColorDepth(environment) ?? (environment.TERM === "dumb" ? "none" : likelyDepth(environment));
}

function likelyDepth({ TERM = "", COLORTERM = "", WT_SESSION }: Environment): ColorDepth {
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || WT_SESSION) return "truecolor";
  if (/direct|truecolor|24bit|kitty|ghostty|alacritty|wezterm|^foot/.test(TERM)) return "truecolor";
  return /^(dumb|linux|vt\d|ansi|cons\d|screen$)|-(16)?color$/.test(TERM) ? "16" : "256";
}
