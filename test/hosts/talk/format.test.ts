import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { playInput } from "../../../src/hosts/listed-input.js";
import { listWithTalks } from "../../../src/hosts/shown-inputs.js";
import { wordsOf } from "../../../src/hosts/talk/words.js";
import { textWidth } from "../../../src/terminal/text.js";
import { quoted } from "../../../src/viewer/features/share/command-line.js";
import { captionLines } from "../../../src/viewer/text/caption.js";
import { scratchFolder } from "../../support/scratch.js";

const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n";
const STORED = readFileSync(new URL("stored.md", import.meta.url), "utf8");
const MODELS = { "gear box.obj": TRIANGLE, "frames/f1.obj": TRIANGLE, "frames/f2.obj": TRIANGLE };
const step = (command: string) => `## One\n\n\`\`\`\n${command}\n\`\`\`\n`;

async function open(file: string, { isServed = false, roots = [], warn = () => {} } = {}) {
  const [talk] = await listWithTalks([file], { roots, isServed });
  return playInput(talk, { warn, progress() {} });
}

const openText = (text, files = {}) => open(path.join(scratchFolder({ ...files, "talk.md": text }), "talk.md"));

it.each([
  ["as written", STORED],
  ["with CRLF and a BOM", `\ufeff${STORED.replaceAll("\n", "\r\n")}`],
  ["with CR and no last line end", STORED.trimEnd().replaceAll("\n", "\r")],
  ["with spaces at the ends of lines", STORED.replaceAll("\n", " \n")],
  ["in UTF-16", Buffer.from(`\ufeff${STORED}`, "utf16le")],
])("reads the stored sample %s", async (_, text) => {
  const { steps } = await openText(text, MODELS);
  expect(steps.map(({ caption, place }) => [place, caption.title, ...caption.paragraphs])).toEqual([
    ["talk.md:9", "Welcome", "A title, over the first model."],
    ["talk.md:16", "Inside", "The oil reaches the bearing through this channel."],
    ["talk.md:27", "From below", "• one item & <script>", "• two"],
    ["talk.md:34", "Still there", "1. first", "2. second"],
    ["talk.md:42", "Frames", 'print("shown")'],
  ]);
  const inside = { yaw: 40, section: { axis: "z", position: 0.25 } };
  const below = { pitch: -30, background: expect.any(Array), ao: false };
  const frames = { sequence: true, fps: 10, hide: ["a b", "c"] };
  expect(steps.map(({ settings }) => settings)).toEqual([inside, inside, below, below, frames]);
  expect(steps.map(({ model }) => model.paths.map((each) => path.basename(each)).join())).toEqual([
    ...Array(4).fill("gear box.obj"),
    "f1.obj,f2.obj",
  ]);
});

it("reads Windows-1252, a Windows path, an indented block and an underlined heading", async () => {
  const text = Buffer.from("Caf\xe9\n----\n\n    rastty parts\\a.obj\n", "latin1");
  expect((await openText(text, { "parts/a.obj": TRIANGLE })).step.caption.title).toBe("Café");
});

it("takes HTML for text, so that it hides no step", async () => {
  const { steps } = await openText(`${step("rastty cube")}<script>\n## <b>Two</b>\n<div>a</div>\n## Three`);
  expect(steps.map(({ caption }) => [caption.title, ...caption.paragraphs])).toEqual([
    ["One", "<script>"],
    ["<b>Two</b>", "<div>a</div>"],
    ["Three"],
  ]);
});

it("reads back any word as Y quotes it, and expands nothing", () => {
  const words = ["it's", "a b", '"', "#fff", "# x", "$(id)", "`id`", "a\\", "‘", "--yaw=-3", ";", "“a”"];
  expect(wordsOf(`rastty ${words.map(quoted).join(" ")}`, 1).map(({ text }) => text)).toEqual(words);
});

it.each([
  [step("rastty cube \\\n --jaw 3"), /talk\.md:5: unknown option: --jaw/],
  [step("rastty cube --yaw left"), /talk\.md:4: --yaw must be a number from .*, not "left"$/],
  [step("rastty cube --yaw --edges"), /talk\.md:4: the option --yaw needs a value$/],
  [step("rastty cube --root /"), /talk\.md:4: unknown option: --root/],
  [step("rastty 'cube"), /talk\.md:4: the quote ' is never closed$/],
  [step("rastty gone.stl"), /talk\.md:4: .*gone\.stl: no such file/],
  [step("rastty cube; touch x"), /talk\.md:4: .*cube;: no such file/],
  [step("rastty a.scad"), /talk\.md:4: .*a talk runs no program/],
  [step("rastty *.scad"), /talk\.md:4: .*a talk runs no program/],
  [step("rastty -"), /talk\.md:4: a talk cannot read standard input$/],
  [step("rastty tour"), /talk\.md:4: a step cannot hold the tour/],
  [step("rastty bad.obj"), /talk\.md:4: .*bad\.obj:2: /],
  [step("rastty cube\nrastty knot"), /talk\.md:5: a step has one command/],
  [`## One\n\`\`\`\nrastty cube\n\n${step("rastty knot")}`, /talk\.md:2: this code block is never closed$/],
  [`[a]: b\n[a]: c\n\n## One\n${"*a ".repeat(999)}`, /talk\.md:4: the caption has \d+ characters/],
  ["## One\n\n<!-- note\n## Two", /talk\.md:3: this comment is never closed$/],
  [`## One\n${">".repeat(9999)}`, /talk\.md:2: quotes or lists are nested too deeply$/],
  ["## One\n", /talk\.md:1: no step names an input/],
  ["# Notes\n", /talk\.md: a talk needs steps/],
])("names the place of mistake %#", async (text, message) => {
  await expect(openText(text, { "a.scad": "cube(1);", "bad.obj": "v 0 0 0\nf 1 2 3\n" })).rejects.toThrow(message);
});

it.each(["../out/a.obj", "../out/gone.obj", "link.obj", "l*.obj", "../out", "cube --environment ../out/sky.hdr"])(
  "does not serve %s from outside the talk's folder",
  async (words) => {
    const folder = scratchFolder({ "in/talk.md": step(`rastty ${words}`), "out/a.obj": TRIANGLE });
    symlinkSync("../out/a.obj", path.join(folder, "in/link.obj"));
    await expect(open(path.join(folder, "in/talk.md"), { isServed: true })).rejects.toThrow(/talk\.md:4: .*--root/);
  },
);

it("confines a scene file that a served talk names, and lets --root widen that", async () => {
  const scene = JSON.stringify({ version: 1, objects: [{ model: "../out/a.obj" }] });
  const folder = scratchFolder({ "in/talk.md": step("rastty s.json"), "in/s.json": scene, "out/a.obj": TRIANGLE });
  const talk = path.join(folder, "in/talk.md");
  await expect(open(talk, { isServed: true })).rejects.toThrow(/--root/);
  for (const options of [{ isServed: true, roots: [path.join(folder, "out")] }, {}]) {
    expect((await open(talk, options)).scene.objects).toHaveLength(1);
  }
});

it.each([
  [true, ["a.obj", "a.obj"]],
  [false, ["old/a.obj", "new/a.obj"]],
])("names the folders of the models that a step compares, unless it is served: %s", async (isServed, names) => {
  const text = step("rastty old/a.obj new/a.obj --side-by-side");
  const folder = scratchFolder({ "talk.md": text, "old/a.obj": TRIANGLE, "new/a.obj": TRIANGLE });
  const { scene } = await open(path.join(folder, "talk.md"), { isServed });
  expect(scene.members.map(({ name }) => name)).toEqual(names);
});

it("plays each step's own frames of one archive", async () => {
  const frames = [1, 2, 3, 4].map((width) => [`f${width}.obj`, strToU8(TRIANGLE.replace("v 1", `v ${width}`))]);
  const text =
    step("rastty a.zip/f1.obj a.zip/f2.obj --sequence") + step("rastty a.zip/f3.obj a.zip/f4.obj --sequence");
  const first = await openText(text, { "a.zip": zipSync(Object.fromEntries(frames)) });
  const second = await first.openStep(1, { warn() {}, progress() {} });
  expect([first, second].map(({ scene }) => scene.bounds().max[0])).toEqual([1, 3]);
});

it("breaks a caption with no spaces, and lines up a list", () => {
  const lines = captionLines({ title: "T", paragraphs: ["漢".repeat(12), "• a", "• b b b"] }, 12);
  const texts = lines.map((line) => line.map(({ text }) => text).join(""));
  expect(texts.map(textWidth)).toEqual([1, 10, 10, 4, 7, 7]);
  expect(texts.slice(-2)).toEqual(["• a    ", "• b b b"]);
});
