import { hostname, networkInterfaces } from "node:os";
import type { ListedInput } from "../hosts/listed-input.js";
import type { WayToJoin } from "../hosts/present/join-screen.js";
import { Presentation } from "../hosts/present/presentation.js";
import { runPresenter } from "../hosts/present/presenter.js";
import { listToShow } from "../hosts/shown-inputs.js";
import { statusAfter } from "../hosts/signals.js";
import { loadAuthorizedKeys } from "../hosts/ssh/authorized-keys.js";
import { Exhibit } from "../hosts/ssh/exhibit.js";
import { defaultHostKeyPath, loadHostKey } from "../hosts/ssh/host-key.js";
import { AUDIENCE_SESSIONS, type ConnectionLimits, DEFAULT_LIMITS } from "../hosts/ssh/limits.js";
import { startSshServer } from "../hosts/ssh/server.js";
import type { SshServer } from "../hosts/ssh/visits.js";
import type { Outcome } from "../hosts/terminal-viewer.js";
import { newCode } from "../hosts/web/code.js";
import { Renderer } from "../render/renderer.js";
import { printable } from "../terminal/text.js";
import { stage } from "../threads/steps.js";
import type { ViewerState } from "../viewer/state/state.js";
import { UsageError } from "./command.js";
import type { LaunchOptions } from "./launch.js";
import { chalkFor, reportWarning } from "./messages.js";
import { withProgress } from "./progress.js";

export interface ServeOptions extends Omit<LaunchOptions, "size">, Partial<ConnectionLimits> {
  readonly present?: boolean;
  readonly idleTimeout?: number;
  readonly host?: string;
  readonly port?: number;
  readonly web?: number;
  readonly hostKey?: string;
  readonly authorizedKeys?: string;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs the server until a signal stops it, or the presenter quits. Resolves to the exit status. */
export async function serve(args: readonly string[], options: ServeOptions): Promise<number> {
  const {
    present = false,
    watch = false,
    host = "127.0.0.1",
    port = 2222,
    web: webPort,
    listen,
    hostKey: hostKeyPath = defaultHostKeyPath(),
    authorizedKeys: keysPath,
    maxSessions = present ? AUDIENCE_SESSIONS : DEFAULT_LIMITS.maxSessions,
    maxPerAddress = present ? maxSessions : undefined,
    idleTimeout = DEFAULT_LIMITS.idleTimeout,
    loginTimeout = DEFAULT_LIMITS.loginTimeout,
    root: roots,
    define,
    ...settings
  } = options;
  if (present && !process.stdout.isTTY) throw new Error("--present needs a terminal, and standard output is not one");
  if (listen !== undefined && !present)
    throw new UsageError("--listen drives the presenter's viewer, so it needs --present");
  const hostKey = await loadHostKey(hostKeyPath);
  const authorizedKeys = keysPath === undefined ? undefined : await loadAuthorizedKeys(keysPath, reportWarning);
  const renderer = new Renderer();
  if (settings.device === "gpu") await renderer.openGpu();
  // A presenter's terminal is on the projector, and the log holds the audience's addresses and login names.
  const logStream = present ? (process.stderr.isTTY ? undefined : process.stderr) : process.stdout;
  const log = (line: string): void => void logStream?.write(`${new Date().toISOString()} ${line}\n`);
  let presenter: ViewerState | undefined;
  const warn = (message: string): void => {
    if (logStream) log(printable(`warning: ${message}`));
    else presenter?.emit("warning", message);
  };
  const exhibit = new Exhibit(renderer, settings, warn);
  await addAll(exhibit, await listToShow(args, settings, { roots, define, isServed: true }));
  const presentation = present ? new Presentation(exhibit) : undefined;
  // The server goes on even if the pipe that takes its log is closed.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  const limits = { maxSessions, maxPerAddress, loginTimeout };
  const web = webPort === undefined ? undefined : { port: webPort, code: newCode() };
  const transport = { host, port, web, hostKey: hostKey.text, authorizedKeys, limits, hasAudience: present };
  const server = await startSshServer(transport, { exhibit, presentation, idleTimeout, log });
  // Not `once`: blessed exits at a signal if it finds no listener but its own.
  for (const signal of STOP_SIGNALS) process.on(signal, server.close);
  const [address, { ports }] = [addressFor(host, present), server];
  const ways = [bySsh(address, ports.ssh)];
  const shownCommand = chalkFor(process.stdout).bold(ways[0].text);
  if (web) ways.push(byBrowser(addressFor(host, true), ports.web, web.code));
  const page = web ? `Or in a browser: ${ways[1].url}\n` : "";
  process.stdout.write(`Connect with: ${shownCommand}\n${page}Host key: ${hostKey.fingerprint}\n`);
  const caution = web && authorizedKeys && "the web address lets in anyone who has it, even with no authorized key";
  if (caution) reportWarning(caution);

  const watching = new AbortController();
  if (watch) {
    exhibit.watch(watching.signal, {
      warn,
      tried(name, error) {
        const line = error ? `${error.message} (showing the last good version)` : `reloaded ${name}`;
        log(printable(line));
        if (error) presenter?.say(line, "error");
      },
    });
  }
  const started = (state: ViewerState): void => {
    presenter = state;
    server.stopped.finally(() => state.close()).catch(() => {});
    if (caution) state.notices.hold(caution);
    else if (options.host === undefined)
      state.notices.hold("only this machine can join; --host 0.0.0.0 lets others in");
  };
  const invitation = { ways, fingerprint: hostKey.fingerprint };
  const presenting =
    presentation &&
    runPresenter(presentation, exhibit, { invitation, listen, waits: watch, inputOptions: { roots, define }, started });
  const outcome = await untilStopped(server, presenting).finally(() => {
    watching.abort();
    if (!logStream)
      process.stderr.write(`Visits: ${presentation?.arrivals}. For a log of them, add 2>FILE next time.\n`);
    renderer.dispose();
  });
  return outcome?.signal ? statusAfter(outcome.signal) : 0;
}

/** However the presenter's viewer ends, the server then disconnects every visitor. */
async function untilStopped(server: SshServer, presenting: Promise<Outcome> | undefined): Promise<Outcome | undefined> {
  try {
    return await presenting?.finally(server.close);
  } finally {
    await server.stopped;
  }
}

/** One bar covers them all, since many quick inputs add up to a long wait. */
async function addAll(exhibit: Exhibit, inputs: readonly ListedInput[]): Promise<void> {
  const { length } = inputs;
  await withProgress(`opening ${length === 1 ? inputs[0].name : `${length} inputs`}`, async (observer) => {
    for (const [at, input] of inputs.entries()) {
      try {
        await exhibit.add(input, stage(observer, at / length, (at + 1) / length));
      } catch (error) {
        if (length === 1) throw error;
        observer.warn((error as Error).message);
      }
    }
  });
  if (exhibit.stateOptions.sources.length === 0) throw new Error("none of the inputs could be opened");
}

const inUrl = (address: string): string => (address.includes(":") ? `[${address}]` : address);

function byBrowser(address: string, port: number | undefined, code: string): WayToJoin {
  const url = `http://${inUrl(address)}:${port}/${code}`;
  return { label: "In a browser", text: url, url };
}

function bySsh(address: string, port: number): WayToJoin {
  const url = `ssh://${inUrl(address)}:${port}`;
  return { label: "In a terminal", text: `ssh -p ${port} ${address}`, url };
}

/** The audience's machines may not know this one's name, so they are given its IP address. */
function addressFor(host: string, isForRoom: boolean): string {
  if (!["0.0.0.0", "::"].includes(host)) return host;
  const addresses = isForRoom ? Object.values(networkInterfaces()).flat() : [];
  return addresses.find((each) => each?.family === "IPv4" && !each.internal)?.address ?? hostname();
}
