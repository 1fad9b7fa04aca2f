export const COLOR_DEPTHS = ["truecolor", "256", "16", "none"] as const;
export type ColorDepth = (typeof COLOR_DEPTHS)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

/** The depth that the user's environment demands, if any. FORCE_COLOR is read as Node reads it, and beats NO_COLOR. */
export function demandedColorDepth({ FORCE_COLOR, NO_COLOR }: Environment): ColorDepth | undefined {
  if (FORCE_COLOR === undefined) return NO_COLOR ? "none" : undefined;
  if (FORCE_COLOR === "3") return "truecolor";
  if (FORCE_COLOR === "2") return "256";
  return ["", "1", "true"].includes(FORCE_COLOR) ? "16" : "none";
}

/** The depth to use before, or without, asking the terminal itself. */
export function colorDepthOf(environment: Environment): ColorDepth {
  const { TERM = "", COLORTERM = "", WT_SESSION } = environment;
  const demanded = demandedColorDepth(environment);
  if (demanded) return demanded;
  if (TERM === "dumb") return "none";
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || WT_SESSION) return "truecolor";
  if (/direct|truecolor|24bit|kitty|ghostty|alacritty|wezterm|^foot/.test(TERM)) return "truecolor";
  return /^(linux|vt\d|ansi|cons\d|screen$)|-(16)?color$/.test(TERM) ? "16" : "256";
}
