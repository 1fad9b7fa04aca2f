import { afterAll, expect, it } from "vitest";
import { Renderer } from "../../../src/render/renderer.js";
import { PartsPanel } from "../../../src/viewer/features/parts/panel.js";
import { Offscreen } from "../../../src/viewer/text/offscreen.js";
import { open, until } from "../in-process.js";
import { liveOf } from "../views.js";
import { assembly, cart } from "./models.js";

const renderer = new Renderer();
afterAll(() => renderer.dispose());

const [UP, DOWN, LEFT, END] = ["\x1b[A", "\x1b[B", "\x1b[D", "\x1b[F"];
const click = (column, row) => `\x1b[<0;${column + 1};${row + 1}M\x1b[<0;${column + 1};${row + 1}m`;

async function viewing(scene) {
  const viewer = open(renderer, [{ name: "cart", open: async () => scene }], {}, { spin: 0, yaw: 0, pitch: 0 });
  const press = async (keys: string, expected: RegExp) => {
    viewer.type(keys);
    await until(() => expected.test(viewer.seen.text));
  };
  await press("", /triangles/);
  const listed = () => [...viewer.seen.text.matchAll(/│ (.*) │$/gm)].map(([, row]) => row.trimEnd()).filter(Boolean);
  return { ...viewer, press, listed };
}

it("lists the tree, closes an assembly, and measures and hides it whole", async () => {
  const { press, listed } = await viewing(cart());
  await press(`B${DOWN}${DOWN}`, /axle.*\n 3 parts.*\n 8×2×2.*\n volume 24 /);
  await press(`H${DOWN.repeat(4)}${LEFT}`, /▸/);
  expect(listed()).toEqual([
    " ● frame",
    " ▾ axle",
    "   ○ rod",
    "   ○ nut",
    "   ○ nut",
    ">▸ axle",
    " ● Lid [old]",
    "/ find H hide I only V fit",
  ]);
});

it("searches with keys that would otherwise quit, and steps through what it finds", async () => {
  const { press, listed, seen } = await viewing(cart());
  await press("/q", /\/q_ +none/);
  await press(`\x7fNU${END}${UP}`, /part 4 of 7/);
  expect(listed().slice(0, -1)).toEqual([" ▾ axle", "   ● nut", ">  ● nut", " ▾ axle", "   ● nut"]);
  await press("\rI", /6 hidden/);
  await press("\x1b", /frame/);
  expect(seen.closed).toEqual([]);
});

it("searches without regard to accents, in the list and among the names that a command offers", async () => {
  const { press, listed } = await viewing(assembly("Côté gauche", "bolt", "cote\u0301 droit"));
  await press("/cote", /\/cote_ +2/);
  expect(listed().slice(0, -1)).toEqual([">● Côté gauche", " ● coté droit"]);
  await press("\rB?hide cote g", /> Côté gauche/);
});

it("selects by a click on the picture or the list, and hides by a click on a mark", async () => {
  const { press, state } = await viewing(assembly("left", "middle", "right"));
  await press(click(70, 11), /right.*\n part 3 of 3.*\n 2×2×2.*\n volume 8 /);
  await press("H", /1 hidden/);
  await press(click(66, 13), /^ 1 hidden/);
  expect(state.live.view.selected).toBeUndefined();
  await press("B", /○ right/);
  await press(click(60, 2), /part 2 of 3/);
  await press(click(51, 1), />○ left/);
});

it("fits the model into what the panel leaves of the window", async () => {
  const { press, seen, state } = await viewing(assembly("a", "b", "c", "d", "e"));
  await press("B", /Parts 5/);
  // The panel starts at column 48, and the row through the model passes under it.
  await until(() => !state.live.moving && /^ {0,2}\S.{42,46} {32,}$/.test(seen.text.split("\n")[11]));
});

it("shows names as text, with a straight border", async () => {
  const { press, listed } = await viewing(assembly("{red-fg}a{/}", "\x1b[2Jb", "歯車".repeat(20)));
  await press("B", /Parts 3/);
  expect(listed().slice(0, 3)).toEqual([" ● {red-fg}a{/}", " ● �[2Jb", " ● 歯車歯車歯車…歯車歯車歯車"]);
});

it("takes one page of any window, wherever the cursor is", () => {
  const scene = assembly(["outer", ["inner", ...Array.from({ length: 30 }, (_, at) => "歯x".repeat(at))]]);
  const live = liveOf(scene, {});
  const [panel, offscreen] = [new PartsPanel({ live, emit() {} }), Offscreen.acquire()];

  for (const [columns, rows] of [
    [80, 23],
    [40, 11],
    [12, 5],
  ]) {
    for (const key of ["end", "pageup", "home"]) {
      panel.onKey(key, "");
      const spec = panel.content(columns, rows);
      expect(spec.lines.filter(([first]) => first?.text === ">")).toHaveLength(1);
      expect(offscreen.layOut(spec)).toMatchObject({ pages: 1, cells: { rows } });
    }
  }
  offscreen.release();
});
