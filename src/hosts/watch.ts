import type { LoadObserver } from "../scene/source.js";
import type { ViewSettings } from "../viewer/options/table.js";
import type { Input, InputSource, StepChoice } from "../viewer/view/input.js";
import { ScriptInput } from "../viewer/view/script.js";
import { distinctNames } from "./distinct-names.js";
import { type ListedInput, playInput, sourceOf } from "./inputs.js";
import { type Joining, joinInputs } from "./sequences.js";
import { listWithTalks } from "./talk/with-talks.js";
import { untilChanged } from "./until-changed.js";

export interface WatchListener {
  /** A file that the latest input read, or looked for, has changed. */
  changed(): void;
  /** The arguments may stand for other inputs than before. One that was listed before is the same object. */
  listed(sources: readonly InputSource[]): void;
}

interface Listing {
  readonly inputs: readonly ListedInput[];
  readonly dependsOn: ReadonlySet<string>;
  readonly readAt: number;
}

/** A job that never stops writing into a folder must not keep its new models off the list. */
const LISTING_SETTLES_MS = 1000;

/** Follows what a viewer's arguments stand for, and the files of whichever input was opened last. */
export class InputWatcher {
  readonly #list: () => Promise<Listing>;
  readonly #closing = new AbortController();
  /** By path and name. */
  readonly #sources = new Map<string, InputSource>();
  #listing: Listing;
  #listener: WatchListener | undefined;
  #opening: AbortController | undefined;

  static async of(
    args: readonly string[],
    roots?: readonly string[],
    settings: ViewSettings = {},
  ): Promise<InputWatcher> {
    return new InputWatcher(() => list(args, roots, settings), await list(args, roots, settings), settings);
  }

  private constructor(
    listAgain: () => Promise<Listing>,
    listing: Listing,
    private readonly settings: ViewSettings,
  ) {
    this.#list = listAgain;
    this.#listing = listing;
  }

  get sources(): InputSource[] {
    const { inputs } = this.#listing;
    return distinctNames(inputs).map((name, at) => {
      const input = inputs[at];
      const key = input.pattern ?? `${input.path}\0${input.name}\0${input.demo !== undefined}`;
      const source = this.#sources.get(key) ?? { ...sourceOf(input), open: (...given) => this.#open(input, ...given) };
      this.#sources.set(key, source);
      return Object.assign(source, { name, location: input.location, paths: input.paths ?? [input.path] });
    });
  }

  start(listener: WatchListener): void {
    this.#listener = listener;
    // It ends only by being closed.
    this.#followListing().catch(() => {});
  }

  close(): void {
    this.#closing.abort();
    this.#opening?.abort();
  }

  async #followListing(): Promise<void> {
    for (;;) {
      await untilChanged(this.#listing.dependsOn, this.#listing.readAt, this.#closing.signal, LISTING_SETTLES_MS);
      const readAt = Date.now();
      // A folder may go while it is being read. Its return is a change like any other.
      this.#listing = await this.#list().catch(() => ({ ...this.#listing, readAt }));
      this.#listener?.listed(this.sources);
    }
  }

  async #open(input: ListedInput, observer: LoadObserver, choose?: StepChoice): Promise<Input> {
    if (observer.isForThumbnail) return playInput(input, observer, this.settings);
    this.#opening?.abort();
    const [opening, readAt] = [new AbortController(), Date.now()];
    this.#opening = opening;
    let looking: AbortController | undefined;
    const look = (): void => {
      looking?.abort();
      looking = new AbortController();
      const signal = AbortSignal.any([opening.signal, looking.signal]);
      untilChanged(input.files, readAt, signal).then(
        () => signal.aborted || this.#listener?.changed(),
        () => {},
      );
    };
    const opened = await playInput(input, observer, { fps: this.settings.fps, choose }).finally(look);
    // Which materials and textures a talk's later models have is known only when they are read.
    if (opened instanceof ScriptInput) opened.script.onRead = look;
    return opened;
  }
}

async function list(
  args: readonly string[],
  roots: readonly string[] | undefined,
  settings: Joining,
): Promise<Listing> {
  const [watched, readAt] = [new Set<string>(), Date.now()];
  const listed = await listWithTalks(args, { unconfined: true, roots, watched });
  return { inputs: await joinInputs(listed, args, { ...settings, sequence: false }), dependsOn: watched, readAt };
}
