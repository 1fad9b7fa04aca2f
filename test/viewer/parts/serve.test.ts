import { expect } from "vitest";
import { sshArguments } from "../../hosts/ssh/clients.js";
import { itWith } from "../../support/programs.js";
import { PtySession, rasttyInPty } from "../../support/pty.js";
import { scratchFolder } from "../../support/scratch.js";
import { boxesObj } from "./models.js";

itWith("ssh")("shows followers the presenter's choices, and keeps a visitor's own to that visitor", async () => {
  const model = boxesObj(["base", "lid", "pin"].map((name, at) => [name, [3 * at, 0, 0], [2, 2, 2]]));
  const args = ["serve", "a.obj", "--present", "--port", "0", "--host-key", "key", "--spin", "0"];
  const presenter = rasttyInPty(args, { cwd: scratchFolder({ "a.obj": model }) });
  await presenter.waitFor(/ssh -p \d+/);
  const port = Number(/ssh -p (\d+)/.exec(presenter.text)[1]);
  const [follower, wanderer] = [0, 1].map(() => new PtySession("ssh", sshArguments(port)));
  for (const visitor of [follower, wanderer]) await visitor.waitFor("following");
  presenter.type("\r;H");
  for (const visitor of [follower, wanderer]) await visitor.waitFor("1 hidden");
  wanderer.type(";H");
  await wanderer.waitFor("2 hidden");
  presenter.type(":");
  await follower.waitFor("part 3 of 3");
  expect(follower.text).toContain("1 hidden");
  expect(wanderer.text).toContain("part 2 of 3");
});
