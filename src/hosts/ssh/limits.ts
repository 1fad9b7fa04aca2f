export interface ConnectionLimits {
  readonly maxSessions: number;
  /** Left out, it is `SESSIONS_PER_ADDRESS` for other machines, and this one has no limit of its own. */
  readonly maxPerAddress?: number;
  /** Seconds from connecting to opening the viewer, in which a person may check a fingerprint and type a passphrase. */
  readonly loginTimeout: number;
}

export const DEFAULT_LIMITS = { maxSessions: 128, idleTimeout: 600, loginTimeout: 120 };
export const SESSIONS_PER_ADDRESS = 8;
/** For a presentation, in all and from one address: a lecture hall is often behind one. */
export const AUDIENCE_SESSIONS = 1000;
export const DEFAULT_FPS = 30;

/** Connections that have not opened a viewer yet, over and above the limits on sessions. */
export const SPARE_ARRIVALS = 8;
export const MAX_CHANNELS = 4;
export const MAX_AUTH_ATTEMPTS = 20;
export const MAX_WINDOW = { columns: 400, rows: 120 };
/** For kitty and sixel. */
export const MAX_PIXELS = 1920 * 1200;
/** A client that leaves this many bytes unread, yet goes on asking for more, is cut off. */
export const MAX_UNSENT_BYTES = 32 * 2 ** 20;
/** After this many bytes of input, the next wait for the visitor's turn. So a flood of keys slows only them. */
export const INPUT_RATION = 1024;
export const WEB_PORT = 8080;
