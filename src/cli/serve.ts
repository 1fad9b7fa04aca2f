import { hostname } from "node:os";
import { type Input, listInputs } from "../hosts/inputs.js";
import { loadAuthorizedKeys } from "../hosts/ssh/authorized-keys.js";
import { defaultHostKeyPath, loadHostKey } from "../hosts/ssh/host-key.js";
import { type ConnectionLimits, DEFAULT_LIMITS } from "../hosts/ssh/limits.js";
import { startSshServer } from "../hosts/ssh/server.js";
import { Renderer } from "../render/renderer.js";
import { colorChoices, legendOf } from "../scene/color-by.js";
import type { LoadObserver, SceneSource } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import { sceneOptions } from "../viewer/view/render-options.js";
import type { Shot } from "../viewer/view/shot.js";
import { openingView } from "../viewer/view/view.js";
import { chalkFor, reportWarning } from "./messages.js";
import { withProgress } from "./progress.js";

export interface ServeOptions extends ViewSettings, Partial<ConnectionLimits> {
  readonly root?: readonly string[];
  readonly idleTimeout?: number;
  readonly host?: string;
  readonly port?: number;
  readonly hostKey?: string;
  readonly authorizedKeys?: string;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs the server until a signal stops it. */
export async function serve(args: readonly string[], options: ServeOptions): Promise<void> {
  const {
    host = "127.0.0.1",
    port = 2222,
    hostKey: hostKeyPath = defaultHostKeyPath(),
    authorizedKeys: keysPath,
    maxSessions = DEFAULT_LIMITS.maxSessions,
    maxPerAddress,
    idleTimeout = DEFAULT_LIMITS.idleTimeout,
    loginTimeout = DEFAULT_LIMITS.loginTimeout,
    root: roots,
    ...settings
  } = options;
  const hostKey = await loadHostKey(hostKeyPath);
  const authorizedKeys = keysPath === undefined ? undefined : await loadAuthorizedKeys(keysPath, reportWarning);
  const renderer = new Renderer();
  const sources = await openAll(await listInputs(args, { roots }), renderer, settings);
  const limits = { maxSessions, maxPerAddress, loginTimeout };
  const log = (line: string): void => void process.stdout.write(`${new Date().toISOString()} ${line}\n`);
  // A log that nobody reads any more is no reason to turn visitors out.
  process.stdout.on("error", () => {});

  const transport = { host, port, hostKey: hostKey.text, authorizedKeys, limits };
  const server = await startSshServer(transport, { renderer, sources, settings, idleTimeout, log });
  // Not `once`: blessed exits at a signal if it finds no listener but its own.
  for (const signal of STOP_SIGNALS) process.on(signal, server.close);
  const command = `ssh -p ${server.port} ${["0.0.0.0", "::"].includes(host) ? hostname() : host}`;
  process.stdout.write(`Connect with: ${chalkFor(process.stdout).bold(command)}\nHost key: ${hostKey.fingerprint}\n`);
  await server.stopped;
  renderer.dispose();
}

/** Opened before anyone connects, so that visitors share each scene and never see a message about a file. */
async function openAll(inputs: readonly Input[], renderer: Renderer, settings: ViewSettings): Promise<SceneSource[]> {
  const sources: SceneSource[] = [];
  for (const input of inputs) {
    try {
      const scene = await withProgress(input.name, (observer) => input.open(observer));
      const view = openingView({ detail: "auto", ...settings }, scene, input.name);
      await withProgress(`preparing ${input.name}`, (observer) =>
        prepareForAll(renderer, { scene, view }, input, observer),
      );
      sources.push({ name: input.name, open: async () => scene });
    } catch (error) {
      if (inputs.length === 1) throw error;
      reportWarning((error as Error).message);
    }
  }
  if (sources.length === 0) throw new Error("none of the inputs could be opened");
  return sources;
}

/** Does the slow work that a visitor's first keys would ask for, so that nobody waits for it. */
async function prepareForAll(renderer: Renderer, { scene, view }: Shot, { name }: Input, observer: LoadObserver) {
  const options = sceneOptions(view);
  await renderer.prepare(scene, observer, options);
  if (view.detail === "auto") await renderer.prepareDetail(scene);
  for (const property of colorChoices(scene)) legendOf(scene, property);
  // A scene that is too large for a BVH can still be shown without one.
  await renderer
    .prepare(scene, observer, { ...options, mode: "raytrace" })
    .catch((error) => observer.warn(`${name}: no shadows or rays: ${error.message}`));
}
