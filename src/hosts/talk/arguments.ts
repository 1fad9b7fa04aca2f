// Reads a step's words by the table of options.

import { FEATURES } from "../../viewer/features.js";
import { flagName } from "../../viewer/options/option.js";
import { isPanoramaPath } from "../../viewer/options/parsers.js";
import type { ViewSettings } from "../../viewer/options/table.js";
import { Mistake } from "./mistake.js";
import type { Word } from "./words.js";

export interface StepArguments {
  readonly inputs: readonly Word[];
  readonly settings: ViewSettings;
  /** An `--environment` that is a file, which has yet to be read. */
  readonly panorama?: Word;
}

const ROWS = new Map(FEATURES.settings.map(([name, { flag }]) => [flagName(name), { name, ...flag }]));

export function argumentsIn(words: readonly Word[]): StepArguments {
  const inputs: Word[] = [];
  const settings: Record<string, unknown> = {};
  let panorama: Word | undefined;
  for (let at = 0; at < words.length; at++) {
    const { text, line } = words[at];
    if (!/^-./s.test(text)) {
      inputs.push(words[at]);
      continue;
    }
    const [option] = text.split("=", 1);
    const joined = option === text ? undefined : text.slice(option.length + 1);
    const row = ROWS.get(option.replace(/^--(no-)?/, ""));
    if (!row) throw new Mistake(line, `unknown option: ${option} (a step takes the options of a view)`);
    const { name, parser, repeats } = row;
    const isOff = option.startsWith("--no-");
    if (!parser) {
      if (joined !== undefined) throw new Mistake(line, `${option} takes no value`);
      settings[name] = !isOff;
      continue;
    }
    if (isOff) throw new Mistake(line, `--${flagName(name)} must be ${parser.expected}, not off`);
    const given = joined ?? words[++at]?.text;
    const isMissing = given === undefined || (joined === undefined && given.startsWith("--"));
    if (isMissing) throw new Mistake(line, `the option ${option} needs a value`);
    if (name === "environment") panorama = isPanoramaPath(given) ? { text: given, line } : undefined;
    if (name === "environment" && panorama) continue;
    const value = parser.read(given);
    if (value === undefined) throw new Mistake(line, `${option} must be ${parser.expected}, not "${given}"`);
    settings[name] = repeats ? [...((settings[name] as unknown[]) ?? []), value] : value;
  }
  // `Y` prints which step it was pressed in, which says nothing once the line is pasted into a step.
  const { step, ...ofView } = settings;
  return { inputs, settings: ofView, panorama };
}
