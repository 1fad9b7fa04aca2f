import { expect, it, vi } from "vitest";
import { listInputs } from "../../src/hosts/inputs.js";
import { Renderer } from "../../src/render/renderer.js";
import { open, until } from "./in-process.js";

it("moves with no anti-aliasing while its host is hurried, and still comes to rest with it", async () => {
  const renderer = new Renderer();
  const scene = await (await listInputs(["cube"]))[0].open({ warn() {}, progress() {} });
  const { state } = open(renderer, [{ name: "cube", open: async () => scene }]);
  state.isHurried = () => true;
  const draw = vi.spyOn(renderer, "draw");
  const samplings = () => draw.mock.calls.map(([, , , { aa = 2 }]) => aa);
  await until(() => samplings().length > 10);
  expect(new Set(samplings())).toEqual(new Set([1]));
  state.live.pause();
  await until(() => samplings().at(-1) === 2);
});
