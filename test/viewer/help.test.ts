import { expect, it } from "vitest";
import { fileControls } from "../../src/hosts/files/controls.js";
import { Renderer } from "../../src/render/renderer.js";
import { openTour } from "../../src/tour/index.js";
import { rowsFor, SUGGESTIONS } from "../../src/viewer/features/help/search.js";
import { open, until } from "./in-process.js";
import { assembly, cart } from "./parts/models.js";
import { cubeScene } from "./scenes.js";
import { steered } from "./steered.js";

const linesFor = async (text, scene = cubeScene()) =>
  rowsFor(text, (await steered(scene)).controller.context).map(({ line }) => line);
const suggestedFor = async (scene) => (await linesFor("", scene)).slice(0, SUGGESTIONS);

it("suggests what suits the model that is open", async () => {
  const cube = await suggestedFor(cubeScene());
  expect(cube).toEqual(expect.arrayContaining(["next-mode", "measure", "quit"]));
  expect(cube.filter((line) => /layer|step|part|version|explode/.test(line))).toEqual([]);
  expect((await suggestedFor(Object.assign(cubeScene(), { layers: [0, 1] }))).slice(0, 2)).toEqual([
    "layer-up",
    "layer-down",
  ]);
  expect((await suggestedFor(cart())).slice(0, 2)).toEqual(["parts", "explode-further"]);
  expect(await suggestedFor(await openTour({ warn() {}, progress() {} }))).toEqual(
    expect.arrayContaining(["next", "previous", "step "]),
  );
});

it.each([
  ["fit", "fit"],
  ["upside", "flip-up-axis"],
  ["colour by", "color-by "],
  ["wiref", "mode wireframe"],
  ["Y", "print-options"],
  ["mode pa", "mode pathtrace"],
  ["section z=12.5", "section z=12.5"],
  ["section move", "section-down"],
])("finds %j as %j", async (text, line) => {
  expect((await linesFor(text))[0]).toBe(line);
});

it("completes the names of parts, and takes a glob as it is", async () => {
  expect(await linesFor("hide r", cart())).toEqual(["hide rod", "hide frame"]);
  expect(await linesFor("hide n*", cart())).toEqual(["hide n*"]);
});

it("matches a glob of many stars without trying every way", async () => {
  const { controller } = await steered(assembly("a".repeat(200), "b"));
  expect(() => controller.run(`hide ${"*?".repeat(40)}x`)).toThrow("no part");
  controller.run(`hide ${"*a".repeat(40)}`);
  expect(controller.state.live.view.hide).toHaveLength(1);
});

async function openCart(host = {}, options = {}) {
  const viewer = open(new Renderer(), [{ name: "cart", open: async () => cart() }], host, { spin: 0 }, options);
  await until(() => viewer.seen.text.includes("? help"));
  return viewer;
}

it("runs the chosen row on Enter, completes on Tab, and keeps a line that is refused", async () => {
  const { seen, type, state } = await openCart();
  type("?mod\t");
  await until(() => seen.text.includes("> mode _") && seen.text.includes("gouraud"));
  type("\x1b[B\r?hide nut\r?section w\r");
  await until(() => seen.text.includes("section must be an axis"));
  expect(state.live.view).toMatchObject({ mode: "gouraud", hide: ["nut"], section: undefined });
  type("\x7fz=0.5\r");
  await until(() => seen.text.includes("section z = 0.5") && !seen.text.includes("Keys"));
});

it("runs a row that is clicked, but none for a click beside the list", async () => {
  const { seen, type, state } = await openCart();
  type("?mode ");
  await until(() => seen.text.includes("wireframe"));
  const lines = seen.text.split("\n");
  const click = (mode, column) => {
    const row = lines.findIndex((line) => line.includes(` ${mode} `));
    type(`\x1b[<0;${column + 1};${row + 1}M\x1b[<0;${column + 1};${row + 1}m`);
  };
  const top = lines.find((line) => line.includes("┌"));
  click("flat", top.indexOf("┌") - 1);
  click("gouraud", top.indexOf("┐") + 1);
  click("wireframe", top.indexOf("┌") + 4);
  await until(() => !seen.text.includes("Keys"));
  expect(state.live.view.mode).toBe("wireframe");
});

it("offers a visitor nothing that touches the server's files or its threads", async () => {
  const owner = await openCart({ loadFileControls: async () => fileControls() });
  const visitor = await openCart({}, { log() {} });
  for (const line of ["open x", "save x.png", "record", "threads 9", "device gpu"]) {
    const [name] = line.split(" ");
    owner.type(`?${name}`);
    await until(() => new RegExp(` ${name}( …)? +│`).test(owner.seen.text));
    owner.type("\x15?");
    await expect(visitor.viewer.run(line)).rejects.toThrow(`no command "${name}"`);
  }
});
