import { rmSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { sshArguments, startServer } from "../../hosts/ssh/clients.js";
import { PYRAMID_OBJ } from "../../support/models.js";
import { itWith } from "../../support/programs.js";
import { PtySession, rasttyInPty } from "../../support/pty.js";
import { scratchFolder } from "../../support/scratch.js";
import { boxObj } from "../scenes.js";

const withSsh = itWith("ssh");
const FILES = { "in/box.obj": boxObj(), "in/pyramid.obj": PYRAMID_OBJ };

async function openGallery(visitor) {
  visitor.type("T");
  await visitor.waitFor(() => visitor.text.includes("pyramid.obj") && !visitor.text.includes("· · ·"));
}

withSsh("gives a visitor thumbnails of the scenes that the server holds, and reads no file for them", async () => {
  const cwd = scratchFolder(FILES);
  const server = await startServer(["in", "--host-key", "key"], { cwd });
  onTestFinished(() => server.child.kill("SIGKILL"));
  rmSync(path.join(cwd, "in"), { recursive: true });
  const [ana, bo] = [0, 1].map(() => new PtySession("ssh", sshArguments(server.port)));
  await Promise.all([ana.waitFor("? help"), bo.waitFor("? help")]);
  await openGallery(ana);
  expect(ana.text).not.toContain("cannot be shown");
  ana.type("pyr\r");
  await ana.waitFor("pyramid.obj 2/2");
  expect(bo.text).toContain("box.obj 1/2");
});

withSsh("lets a follower look through the thumbnails until the presenter calls everyone back", async () => {
  const args = ["serve", "in", "--present", "--port", "0", "--host-key", "key"];
  const presenter = rasttyInPty(args, { cwd: scratchFolder(FILES) });
  await presenter.waitFor(/ssh -p \d+ /);
  const follower = new PtySession("ssh", sshArguments(/ssh -p (\d+)/.exec(presenter.text)[1]));
  await follower.waitFor("following");
  await openGallery(follower);
  presenter.type("\rF");
  await follower.waitFor("following");
  expect(follower.text).not.toContain("pyramid.obj");
});
