// The commands that read and write the user's files. Only a viewer on the user's own terminal has them.

import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Framebuffer } from "../../image/framebuffer.js";
import { ENVIRONMENT_NAMES } from "../../scene/environment.js";
import { inSlices } from "../../threads/steps.js";
import type { Command, Context, Controls, ViewerContext } from "../../viewer/commands/command.js";
import { applySettings } from "../../viewer/commands/option-commands.js";
import type { Parser } from "../../viewer/options/parsers.js";
import * as parse from "../../viewer/options/parsers.js";
import type { InputSource } from "../../viewer/view/input.js";
import { openingShot } from "../../viewer/view/opening.js";
import type { View } from "../../viewer/view/view.js";
import { HALF_BLOCKS } from "../export/encoder.js";
import { EXPORT_FORMATS } from "../export/formats.js";
import type { InputOptions } from "../listed-input.js";
import { sourcesOf } from "../listed-input.js";
import { listToShow } from "../shown-inputs.js";
import { writeNewFile } from "./new-file.js";
import { recordControls } from "./record.js";
import { takeSnapshot } from "./snapshot.js";

const MAX_COMPLETIONS = 200;

/** No shell reads a command, so the one thing that people expect of one is done here. */
const path: Parser<string> = {
  expected: "the name of a file",
  read: (text) => text.replace(/^(["'])(.*)\1$/, "$2").replace(/^~(?=\/)/, homedir) || undefined,
};

function pathsFrom(typed: string): string[] {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  try {
    const entries = readdirSync(path.read(folder) ?? ".", { withFileTypes: true });
    const names = entries.map((entry) => folder + entry.name + (entry.isDirectory() ? "/" : ""));
    return names
      .filter((name) => name.startsWith(typed) && (typed !== folder || name[folder.length] !== "."))
      .slice(0, MAX_COMPLETIONS);
  } catch {
    return [];
  }
}

/** It is read before anything changes, so that a bad file leaves the viewer as it was. */
async function open({ state }: ViewerContext, file: string, options: InputOptions): Promise<void> {
  const { playlist, features, settings } = state;
  if (file === "-") throw new Error("open takes a file, and not standard input");
  const listed = sourcesOf(await listToShow([file], settings, { ...options, unconfined: true }), settings.fps);
  // A sequence that has gained frames is still the same input, but it is not the same as its first file.
  const placeOf = ({ paths }: InputSource): string | undefined => paths && `${resolve(paths[0])} ${paths.length > 1}`;
  const sources = listed.map(
    (source) => playlist.sources.find((old) => placeOf(source) && placeOf(old) === placeOf(source)) ?? source,
  );
  const warnings: string[] = [];
  const progress = inSlices(25, () =>
    state.isClosed ? Promise.reject(new Error("the viewer has closed")) : nextTurn(),
  );
  state.say(`opening ${listed[0].name}…`);
  // A source that is watched has to do the reading itself, to know its files.
  const reader = playlist.waits && sources[0].untilChanged ? sources[0] : listed[0];
  const input = await reader.open({ warn: (message) => warnings.push(message), progress });
  const isOpen = sources[0] === playlist.source && state.live;
  if (!isOpen) openingShot(features, input, settings, listed[0].name);

  const before = state.live?.view;
  state.notices.clear();
  await playlist.goTo(sources, async ({ warn }) => {
    warnings.forEach(warn);
    return input;
  });
  // Another model is seen from the same side, but at its own size.
  const { live } = state;
  if (isOpen || !before || !live?.view.fills) return;
  live.set({ orbit: { ...live.view.orbit, yaw: before.orbit.yaw, pitch: before.orbit.pitch }, spin: before.spin });
}

function snapshotOf({ state, live, screen }: Context): Promise<Framebuffer> {
  return takeSnapshot(live.wantedShot, state.renderer, screen.viewport, screen.backdrop);
}

/** As `render` does, it replaces a file unless the viewer reads that. */
async function saveAs(context: Context, file: string): Promise<string> {
  const { playlist, settings } = context.state;
  const extension = /\.(png|ppm)$/i.exec(file)?.[1].toLowerCase();
  if (!extension) throw new Error(`${file}: save writes .png or .ppm`);
  const drawn = snapshotOf(context);
  const [picture, { KeptFiles }, output] = await Promise.all([
    drawn,
    import("../export/kept-files.js"),
    import("../export/output-file.js"),
  ]);
  const { environment } = context.live.view;
  const kept = new KeptFiles([environment, settings.environment].flatMap((each) => panoramaPath(each) ?? []));
  for (const source of playlist.sources) kept.addInputs((await source.namedFiles?.()) ?? []);
  output.checkReplaceable(file, kept);
  const encode = await EXPORT_FORMATS[extension as "png" | "ppm"].load();
  const chunks = encode({ frames: 1, fps: 1, isTransparent: false, draw: async () => picture }, HALF_BLOCKS, () => {});
  await output.writeOutputFile(file, chunks);
  return `saved ${file}`;
}

const panoramaPath = (environment: View["environment"]): string | undefined =>
  typeof environment === "object" && "path" in environment ? environment.path : undefined;

export function fileControls(options: InputOptions = {}): Controls[] {
  let isSaving = false;
  /** Steps are appended one at a time, in the order of their keys. */
  let adding: Promise<unknown> = Promise.resolve();
  async function saveNew(context: Context): Promise<string> {
    isSaving = true;
    try {
      const [{ name }, picture] = [context.state.playlist, await snapshotOf(context)];
      return `saved ${await writeNewFile(name, "png", (await import("../../image/png.js")).encodePng(picture))}`;
    } finally {
      isSaving = false;
    }
  }
  const saving = (context: Context, work: Promise<string>): Promise<string> => {
    context.state.say("saving…");
    return context.state.keepScenesFor(work);
  };
  const commands: Command[] = [
    {
      name: "snapshot",
      help: "save a PNG",
      keys: ["p"],
      // A held key or pasted text would else fill the folder, and the viewer would crawl meanwhile.
      when: () => !isSaving || "saving…",
      run: (context) => saving(context, saveNew(context)),
    },
    {
      name: "save",
      help: "save a picture under this name",
      argument: path,
      run: (context, file: string) => saving(context, saveAs(context, file)),
    },
    {
      name: "add-step",
      help: "add this view to a talk",
      keys: ["S-s"],
      argument: { ...path, read: (text) => path.read(text) ?? "" },
      isSuggested: ({ live }) => live.input.step?.place !== undefined,
      completions: (_, typed) => pathsFrom(typed),
      // A held key would else add the same view many times.
      when: ({ strength }) => strength === 1,
      run({ state, live, controls }, file?: string) {
        const seen = { source: state.playlist.source, shot: live.wantedShot, isFittedToWhole: live.isFittedToWhole };
        const add = async () => (await import("../talk/add-step.js")).addStep(state, controls, seen, file);
        adding = adding.then(add, add);
        return state.keepScenesFor(adding);
      },
    },
    {
      name: "open",
      help: "open a file or a folder",
      argument: path,
      needsNoModel: true,
      completions: (_, typed) => pathsFrom(typed),
      run: (context, file: string) => open(context, file, options),
    },
    {
      name: "environment",
      help: "light pbr and pathtrace with a sky, a colour or a panorama",
      argument: path,
      completions: (_, typed) => [...ENVIRONMENT_NAMES, ...pathsFrom(typed)],
      async run({ live }, text: string) {
        const environment = parse.environment.read(text) ?? (await (await import("../panorama.js")).openPanorama(text));
        return applySettings(live, { environment });
      },
    },
  ];
  return [{ commands }, recordControls()];
}
