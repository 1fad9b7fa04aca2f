import { expect, it } from "vitest";
import { paletteColor } from "../../src/terminal/cells.js";
import { nearestColor } from "../../src/terminal/palette.js";
import { TEXT_TONES } from "../../src/viewer/text/spans.js";

const [RED, CYAN, GRAY] = [1, 6, 8];

it.each([
  ["error", RED],
  ["warning", RED],
  ["accent", CYAN],
  ["muted", GRAY],
])("keeps the hue of %s text in 16 colours", (tone, index) => {
  expect(nearestColor(paletteColor(TEXT_TONES[tone]), "16")).toBe(paletteColor(index));
});
