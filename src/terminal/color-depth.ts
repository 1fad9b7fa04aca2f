export const COLOR_DEPTHS = ["truecolor", "256", "16", "none"] as const;
export type ColorDepth = (typeof COLOR_DEPTHS)[number];

export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

/**
 * The depth that the user's environment demands, if any. FORCE_COLOR beats NO_COLOR, and unless it names a depth it
 * asks for any colour at all. `isTruecolor` is the terminal's own word.
 */
export function demandedColorDepth(environment: EnvironmentVariables, isTruecolor = false): ColorDepth | undefined {
  const { FORCE_COLOR, NO_COLOR } = environment;
  if (FORCE_COLOR === undefined) return NO_COLOR ? "none" : undefined;
  if (FORCE_COLOR === "0" || FORCE_COLOR === "false") return "none";
  if (FORCE_COLOR === "2") return "256";
  return FORCE_COLOR === "3" || isTruecolor ? "truecolor" : likelyDepth(environment);
}

/** The depth to use. `isTruecolor` is the terminal's own word, where it has been asked. */
export function colorDepthOf(environment: EnvironmentVariables, isTruecolor = false): ColorDepth {
  const demanded = demandedColorDepth(environment, isTruecolor);
  return demanded ?? (isTruecolor ? "truecolor" : environment.TERM === "dumb" ? "none" : likelyDepth(environment));
}

function likelyDepth({ TERM = "", COLORTERM = "", WT_SESSION }: EnvironmentVariables): ColorDepth {
  if (/^(truecolor|24bit)$/i.test(COLORTERM) || WT_SESSION) return "truecolor";
  if (/direct|truecolor|24bit|kitty|ghostty|alacritty|wezterm|^foot/.test(TERM)) return "truecolor";
  return /^(dumb|linux|vt\d|ansi|cons\d|screen$)|-(16)?color$/.test(TERM) ? "16" : "256";
}
