import { expect, it } from "vitest";
import { CHARACTER, DotCanvas } from "../../src/image/font.js";
import { Framebuffer } from "../../src/image/framebuffer.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

function dotsOf(character, lacking?) {
  const picture = new Framebuffer(CHARACTER.width, CHARACTER.height);
  new DotCanvas(picture, 1, lacking).write(0, 0, character, 0xffffff);
  return picture.pixels.map((pixel) => pixel & 1).join("");
}

it.each([
  "aàáâãäåāăąảạấầẩẫậắằẳẵặæ",
  "AÀÁÂÃÄÅĀĂĄẢẠẤẦẮẰÆ",
  "eèéêëēėęěEÈÉÊËĖĘĚiìíîïıIÌÍÎÏİ",
  "oòóôõöőøơờOÒÓÔÕÖŐØƠuùúûüůűưUÙÚÛÜŮŰƯ",
  "cçćčCÇĆČnñńňNÑŃŇsśşšșSŚŞŠzźżžZŹŻŽlłLŁgğrřtťțyýdđ",
  "αάβγδεέζηήθιίκλμνξοόπρσςτυύφχψωώΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
  "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ",
])("gives each of %s a shape of its own, however it is composed", (letters) => {
  const lacking = new Set();
  const shapes = Array.from(letters, (letter) => dotsOf(letter, lacking));
  expect([...letters].filter((_, at) => shapes.indexOf(shapes[at]) !== at)).toEqual([]);
  expect(Array.from(letters, (letter) => dotsOf(letter.normalize("NFD")))).toEqual(shapes);
  expect([...lacking]).toEqual([]);
});

it("names the letters of an exported caption that it lacks, and no others", async () => {
  const cwd = scratchFolder({ "a.md": "## Größe, ось, 日本\n```\nrastty cube\n```\n" });
  const { status, stderr } = await rastty(["render", "a.md", "-o", "a.png", "--size", "200x60"], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^rastty: warning: a.md: .* lacks 日 本, so [^\n]*\n$/)]);
});
