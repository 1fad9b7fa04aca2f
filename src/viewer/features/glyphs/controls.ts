// The glyphs belong to the terminal, and are no part of a view.

import type { GlyphChoice } from "../../../terminal/glyph-sets.js";
import type { Controls, ViewerContext } from "../../commands/command.js";
import { Display } from "../../frames/display.js";
import { VIEW_OPTIONS } from "../../options/table.js";

const { help = "", parser: argument } = VIEW_OPTIONS.glyphs.flag ?? {};
const onTerminal = { needsNoModel: true, when: ({ screen }: ViewerContext) => screen instanceof Display } as const;

function choose({ screen }: ViewerContext, choice: GlyphChoice): string {
  const display = screen as Display;
  const obstacle = display.obstacleTo(choice);
  if (obstacle) throw new Error(obstacle);
  display.choice = choice;
  return choice === "auto" ? "auto glyphs: blocks in motion, pixels at rest" : `${choice} glyphs`;
}

const chooseNext = (context: ViewerContext): string => choose(context, (context.screen as Display).nextChoice);
const repaint = ({ screen }: ViewerContext): void => (screen as Display).repaint();

export const glyphControls: Controls = {
  commands: [
    { name: "next-glyphs", help: "next set of glyphs", keys: ["g"], ...onTerminal, run: chooseNext },
    { name: "glyphs", help, argument, ...onTerminal, run: choose },
    { name: "repaint", help: "draw the whole screen again", keys: ["C-l"], ...onTerminal, run: repaint },
  ],
};
