import { expect, it, vi } from "vitest";
import { listInputs } from "../../../src/hosts/inputs.js";
import { Renderer } from "../../../src/render/renderer.js";
import { letEventsThrough } from "../../../src/threads/steps.js";
import { open, until } from "../in-process.js";

it("lets events through between any two pieces of work that wait at once", async () => {
  const order = [];
  const work = async (name) => {
    await letEventsThrough();
    order.push(name);
    setImmediate(() => order.push("event"));
  };
  await Promise.all([work("first"), work("second")]);
  expect(order).toEqual(["first", "event", "second"]);
});

it("ends a slow frame, and draws nothing, if its viewer closes during a break", async () => {
  const renderer = new Renderer();
  const scene = await (await listInputs(["cube"]))[0].open({ warn() {}, progress() {} });
  const [plan, draw] = [renderer.plan.bind(renderer), vi.spyOn(renderer, "draw")];
  const { state, seen } = open(renderer, [{ name: "cube", open: async () => scene }]);
  renderer.plan = (...given) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
    setImmediate(() => state.close());
    return plan(...given);
  };
  await until(() => seen.closed.length > 0);
  await state.settled();
  expect(draw).not.toHaveBeenCalled();
});
