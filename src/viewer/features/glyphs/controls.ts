// The glyphs belong to the terminal, and are no part of a view.

import type { GlyphSet } from "../../../terminal/glyph-sets.js";
import type { Controls, ViewerContext } from "../../commands/command.js";
import { neighbor } from "../../commands/option-commands.js";
import { Display } from "../../frames/display.js";
import { VIEW_OPTIONS } from "../../options/table.js";

const { help = "", parser: argument } = VIEW_OPTIONS.glyphs.flag ?? {};
const onTerminal = { needsNoModel: true, when: ({ screen }: ViewerContext) => screen instanceof Display } as const;

function choose({ screen }: ViewerContext, glyphs: GlyphSet): string {
  const display = screen as Display;
  if (!display.glyphSets.includes(glyphs)) throw new Error(`this terminal cannot show ${glyphs} graphics`);
  display.glyphs = glyphs;
  return `${glyphs} glyphs`;
}

function chooseNext(context: ViewerContext): string {
  const { glyphSets, glyphs } = context.screen as Display;
  return choose(context, neighbor(glyphSets, glyphs));
}

const repaint = ({ screen }: ViewerContext): void => (screen as Display).repaint();

export const glyphControls: Controls = {
  title: "Look",
  commands: [
    { name: "next-glyphs", help: "next set of glyphs", keys: ["g"], ...onTerminal, run: chooseNext },
    { name: "glyphs", help, argument, ...onTerminal, run: choose },
    { name: "repaint", help: "draw the whole screen again", keys: ["C-l"], ...onTerminal, run: repaint },
  ],
};
