import { AUDIENCE_SESSIONS, DEFAULT_LIMITS, SESSIONS_PER_ADDRESS, WEB_PORT } from "../../hosts/ssh/limits.js";
import { defineCommand } from "../command.js";
import { define, flag, number, root, text, viewOptions, wholeNumber } from "../options.js";

const MAX_SESSIONS = 10_000;
const WEEK = 7 * 24 * 3600;

export const command = defineCommand({
  usage: "[INPUT...] [OPTIONS]",
  summary: "Give each visitor who connects with ssh a viewer of their own",
  options: {
    present: flag("Run a viewer on this terminal, which visitors follow"),
    watch: flag("Reload an input for everyone when its files change"),
    host: text("The address to listen on; 0.0.0.0 or :: lets other machines in (127.0.0.1)"),
    port: wholeNumber("The port to listen on; 0 picks a free one (2222)", 0, 65_535),
    web: wholeNumber(`Also serve a page for browsers, on a port that may be left out (${WEB_PORT})`, 0, 65_535),
    listen: text("With --present, take commands from a program on a socket with this path"),
    hostKey: text("The server's private key, made on first use (~/.local/state/rastty/host_key)"),
    authorizedKeys: text("Let in only the public keys in this file"),
    maxSessions: wholeNumber(
      `Visitors at once (${DEFAULT_LIMITS.maxSessions}; ${AUDIENCE_SESSIONS} with --present)`,
      1,
      MAX_SESSIONS,
    ),
    maxPerAddress: wholeNumber(
      `Visitors at once from one address (${SESSIONS_PER_ADDRESS}, but any number from this machine or with --present)`,
      1,
      MAX_SESSIONS,
    ),
    idleTimeout: number(
      `Seconds a visitor may go without a key; 0 is for ever (${DEFAULT_LIMITS.idleTimeout})`,
      0,
      WEEK,
    ),
    loginTimeout: number(`Seconds a client has to log in (${DEFAULT_LIMITS.loginTimeout})`, 0.1, 3600),
    root,
    define,
    ...viewOptions,
  },
  examples: [
    ["$0 serve", "The demos, for ssh -p 2222 127.0.0.1"],
    ["$0 serve models/ --host 0.0.0.0", "A folder, for anyone who can reach this machine"],
    ["$0 serve --present --host 0.0.0.0", "Give a talk: the room sees what you do"],
    ["$0 serve talk.md --present --web --host 0.0.0.0", "The same, for phones too"],
    ["$0 serve part.stl --host :: --authorized-keys team.keys", "Only for the holders of these keys"],
  ],
  async run(inputs, options) {
    // It needs ssh2, which is slow to load and of no use to --help.
    const { serve } = await import("../serve.js");
    process.exitCode = await serve(inputs, options);
  },
});
