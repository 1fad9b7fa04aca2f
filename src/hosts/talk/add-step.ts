// Adds the view that is on show to a talk. The file is only ever appended to.

import { appendFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Comparison } from "../../scene/comparison.js";
import type { Controls } from "../../viewer/commands/command.js";
import { argumentsFor, quoted } from "../../viewer/features/share/command-line.js";
import { isPanoramaPath } from "../../viewer/options/parsers.js";
import type { ViewerState } from "../../viewer/state/state.js";
import type { Shot } from "../../viewer/view/feature.js";
import type { InputSource } from "../../viewer/view/input.js";
import { demos } from "../demos.js";
import { statOf } from "../paths.js";
import { explainSystemError } from "../read-file.js";
import { bytesToMatch, readTalk, type TalkText } from "./file.js";
import { isTalkName } from "./input.js";
import { stepsIn } from "./markdown.js";
import { Mistake } from "./mistake.js";
import { matchesOf } from "./paths.js";

/** What was on show when the key was pressed. */
export interface Seen {
  readonly source: InputSource;
  readonly shot: Shot;
  readonly isFittedToWhole: boolean;
}

const NEW_TALK: TalkText = { text: "", encoding: "utf-8" };

/** Without a `file`, it goes to the open talk, or to the first among the inputs, or else to `talk.md`. */
export async function addStep(
  state: ViewerState,
  controls: readonly Controls[],
  seen: Seen,
  file?: string,
): Promise<string> {
  const [{ source, shot }, { sources }] = [seen, state.playlist];
  const talkOf = ({ paths = [] }: InputSource): string[] => paths.filter(isTalkName);
  const [path = "talk.md"] = file ? [file] : [source, ...sources].flatMap(talkOf);
  if (!isTalkName(path)) throw new Error(`${path}: the name of a talk ends in .md`);
  const { input, view } = shot;
  const settings = { ...(input.step?.settings ?? state.settings), sequence: undefined };
  const leftOut = [
    // An animation that is playing plays in the step too.
    ...(view.paused ? [] : ["--time"]),
    // Left to itself, the step fits any window, and makes room for its caption.
    ...(seen.isFittedToWhole ? ["--target", "--distance", ...(settings.fov === undefined ? ["--fov"] : [])] : []),
  ];
  const options = argumentsFor({ ...shot, input: input.model }, settings, controls).filter(
    (word, at, all) => !leftOut.includes(word.split("=")[0]) && !leftOut.includes(all[at - 1]),
  );
  const panorama = options.indexOf("--environment") + 1;
  if (panorama > 0 && isPanoramaPath(options[panorama])) {
    // A server keeps its panorama's folder out of every view.
    if (!statOf(options[panorama])) throw new Error(`${options[panorama]}: not found, so no step can name it`);
    options[panorama] = nameFrom(path, options[panorama]);
  }
  const shown = input.step?.model ?? source;
  // A comparison's paths are separate inputs, and not the frames of one.
  const inputs = input.scene instanceof Comparison ? (shown.paths ?? []).map((each) => ({ paths: [each] })) : [shown];
  const words = [...(await Promise.all(inputs.map((each) => inputWords(each, path)))).flat(), ...options];
  if (words.some((word) => /\p{Cc}/u.test(word))) throw new Error("a talk cannot hold a name with a control character");

  const talk = statOf(path) ? await readTalk(path) : NEW_TALK;
  const number = stepCount(talk, path) + 1;
  const gap = talk.text === "" || /\n\r?\n$/.test(talk.text) ? "" : /[\r\n]$/.test(talk.text) ? "\n" : "\n\n";
  const bytes = bytesToMatch(
    talk,
    `${gap}## Step ${number}\n\n\`\`\`\nrastty ${words.map(quoted).join(" ")}\n\`\`\`\n`,
  );
  if (!bytes) throw new Error(`${path}: save it as UTF-8, since its encoding lacks a letter of this step`);
  await appendFile(path, bytes).catch((error) => Promise.reject(explainSystemError(error, path)));
  // A talk that is watched reloads by itself.
  if (!state.isClosed && !state.playlist.waits && talkOf(state.playlist.source).includes(path))
    await state.playlist.open();
  return `added step ${number} to ${path}`;
}

function stepCount({ text }: TalkText, path: string): number {
  try {
    return stepsIn(text).length;
  } catch (error) {
    throw error instanceof Mistake ? error.in(path) : error;
  }
}

async function inputWords(
  { paths = [], location }: Pick<InputSource, "paths" | "location">,
  talk: string,
): Promise<string[]> {
  const [first] = paths;
  if (first === undefined || first === "-") throw new Error("a step shows a file or a demo, and this is neither");
  // A server's sources have no location.
  const isDemo = location ? location.isDemo : !statOf(first)?.isFile() && demos.some(({ name }) => name === first);
  if (isDemo && first === "tour") throw new Error("a step cannot hold the tour");
  if (/\.scad$/i.test(first)) throw new Error("a talk runs no program, so export this model from OpenSCAD first");
  if (isDemo) return [first];
  if (paths.length === 1) return [nameFrom(talk, first)];
  // The frames of a sequence are named by a pattern, if one fits them and no other file.
  const pattern = join(dirname(first), basename(first).replace(/\d+(?=\D*\.[^.]*$)/, "*"));
  const isExact = (await matchesOf(pattern)).join("\0") === paths.map((path) => join(path)).join("\0");
  return [...(isExact ? [pattern] : paths).map((path) => nameFrom(talk, path)), "--sequence"];
}

/** A file's name as the talk must give it. It must not look like an option or a demo. */
function nameFrom(talk: string, path: string): string {
  const name = relative(dirname(resolve(talk)), resolve(path)).replaceAll(sep, "/");
  return /^[-~]/.test(name) || demos.some((demo) => demo.name === name) ? `./${name}` : name;
}
