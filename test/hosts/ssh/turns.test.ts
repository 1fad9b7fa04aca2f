import { afterEach, expect, it, vi } from "vitest";
import { Crowding } from "../../../src/hosts/ssh/crowding.js";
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

it("is crowded while many wait for a busy thread, but not for one slow visitor, nor once the crowd has gone", () => {
  const crowding = new Crowding();
  let now = performance.now();
  const after = (seconds, { jobMs, everyMs = jobMs, waiting }) => {
    for (const end = now + 1000 * seconds; now < end; now += everyMs) crowding.record(now, now + jobMs, waiting);
    return crowding.isCrowded;
  };
  expect(after(3, { jobMs: 28, waiting: 2 })).toBe(false);
  expect(after(3, { jobMs: 0.5, waiting: 60 })).toBe(true);
  expect(after(20, { jobMs: 0.3, everyMs: 0.4, waiting: 2 })).toBe(true);
  expect(after(3, { jobMs: 0.3, everyMs: 3, waiting: 0 })).toBe(false);
});
