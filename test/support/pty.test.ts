import { expect, it } from "vitest";
import { PtySession } from "./pty.js";

it("keeps all that a program wrote, even if it ended before any was read", async () => {
  const session = new PtySession("sh", ["-c", "seq 2000"]);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await session.exited;
  expect(session.bytes.toString().match(/\d+/g)).toHaveLength(2000);
  expect(session.lines).toContain("2000");
});
