// `--watch` in a viewer. It follows the files of the open input, and what the command line's arguments stand for.

import type { ViewSettings } from "../viewer/options/table.js";
import type { ViewerState } from "../viewer/state/state.js";
import type { InputSource } from "../viewer/view/input.js";
import { ScriptInput } from "../viewer/view/script.js";
import type { InputOptions } from "./listed-input.js";
import { sourcesOf } from "./listed-input.js";
import { listToShow } from "./shown-inputs.js";
import { untilChanged } from "./until-changed.js";

/** A job that never stops writing into a folder must not keep its new models off the list. */
const LISTING_SETTLES_MS = 1000;

/** Has a viewer open its input again whenever a file that it read, or looked for, changes. */
export function reloadOnChange(state: ViewerState): void {
  let looking = new AbortController();
  const look = (): void => {
    looking.abort();
    if (state.isClosed) return;
    looking = new AbortController();
    const { source, live } = state.playlist;
    // Which materials and textures a talk's later models have is known only when they are read.
    if (live?.input instanceof ScriptInput) live.input.script.onRead = look;
    source.untilChanged?.(looking.signal).then(
      () => source === state.playlist.source && state.reload(),
      () => {},
    );
  };
  state.on("tried", look).once("close", look);
}

/** Lists the arguments. `follow` keeps a viewer's list up to date until it is closed. */
export async function watchListing(args: readonly string[], settings: ViewSettings, options: InputOptions) {
  /** By path and name, so that an input that was listed before is the same object. */
  const known = new Map<string, InputSource>();
  let [dependsOn, readAt] = [new Set<string>(), 0];
  const list = async (): Promise<InputSource[]> => {
    const watched = new Set<string>();
    readAt = Date.now();
    const inputs = await listToShow(args, { ...settings, sequence: false }, { ...options, watched });
    dependsOn = watched;
    return sourcesOf(inputs, settings.fps).map((fresh, at) => {
      const input = inputs[at];
      const key = input.pattern ?? `${input.path}\0${input.name}\0${input.location?.isDemo}`;
      const source = known.get(key) ?? fresh;
      known.set(key, source);
      return Object.assign(source, { name: fresh.name, location: fresh.location, paths: fresh.paths });
    });
  };
  async function follow(state: ViewerState): Promise<void> {
    const closing = new AbortController();
    state.once("close", () => closing.abort());
    for (;;) {
      await untilChanged(dependsOn, readAt, closing.signal, LISTING_SETTLES_MS);
      // A folder may go while it is being read. Its return is a change like any other.
      const latest = await list().catch(() => undefined);
      const listed = new Set(known.values());
      // What a command has opened stays too.
      if (latest) state.setSources([...latest, ...state.playlist.sources.filter((source) => !listed.has(source))]);
    }
  }
  // It ends only by the viewer's closing.
  return { sources: await list(), follow: (state: ViewerState) => void follow(state).catch(() => {}) };
}
