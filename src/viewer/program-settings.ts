// The view options as a program gives them, to `view` or to the widget.

import { booleanFrom, checkSettings, wrongArgument } from "../arguments/check.js";
import type { ColorLike } from "../image/color-from.js";
import { checkedOptions } from "../render/check-options.js";
import type { Environment } from "../scene/environment.js";
import "./features.js";
import { FEATURES } from "./features.js";
import type { ViewSettings } from "./options/table.js";

/** The command line's options in camel case. Angles are in degrees. */
export interface ProgramSettings extends Omit<ViewSettings, "background" | "environment" | "section"> {
  readonly background?: ColorLike;
  readonly environment?: Environment | ColorLike;
  readonly section?: ViewSettings["section"] | string;
}

/** Text and numbers are held to what the command line takes. It throws an error that names a wrong setting. */
export function settingsFrom(given: ProgramSettings): ViewSettings {
  const names = FEATURES.settings.map(([name]) => name);
  checkSettings(given, "the viewer", names);
  const settings = FEATURES.settings.flatMap(([name, { flag }]): [string, unknown][] => {
    const [value, parser] = [given[name], flag?.parser];
    if (value === undefined) return [];
    if (!parser) return [[name, booleanFrom(value, name)]];
    const isColor =
      (name === "background" || name === "environment") && (typeof value === "number" || Array.isArray(value));
    if (isColor) return [[name, checkedOptions({ [name]: value })[name]]];
    const read = typeof value === "object" ? value : parser.read(String(value));
    if (read === undefined) throw wrongArgument(name, parser.expected, value);
    return [[name, read]];
  });
  return Object.fromEntries(settings);
}
