import { afterEach, expect, it, vi } from "vitest";
import { Turns } from "../../../src/hosts/ssh/turns.js";

afterEach(() => vi.useRealTimers());

it("lets a visitor whose frame is about to be asked for go between another's two slow ones", async () => {
  vi.useFakeTimers({ toFake: ["performance", "setTimeout"] });
  const [turns, order] = [new Turns(), []];
  const [light, heavy] = [turns.join(), turns.join()];
  const slowFrame = () => {
    order.push("heavy");
    vi.advanceTimersByTime(200);
    setTimeout(() => light(() => order.push("light")), 5);
  };
  light(() => order.push("light"));
  heavy(slowFrame);
  heavy(slowFrame);
  while (order.length < 4) {
    await new Promise(setImmediate);
    vi.advanceTimersByTime(1);
  }
  expect(order).toEqual(["light", "heavy", "light", "heavy"]);
});
