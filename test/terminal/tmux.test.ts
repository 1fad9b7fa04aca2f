import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

itWith("tmux")("finds truecolor inside tmux with no COLORTERM, and leaves the pane's title alone", async () => {
  const socket = path.join(scratchFolder(), "socket");
  const tmux = async (...args) => (await run("tmux", ["-S", socket, "-f", "/dev/null", ...args])).stdout;
  onTestFinished(() => tmux("kill-server"));
  const viewer = `printf '\\033]2;mine\\033\\\\'; exec env -u COLORTERM TERM=tmux-256color "$0" "$1" cube`;
  await tmux("new-session", "-d", "sh", "-c", viewer, process.execPath, RASTTY);
  await vi.waitFor(async () => expect(await tmux("capture-pane", "-pe")).toContain("38;2;"), { timeout: 30_000 });
  expect(await tmux("display-message", "-p", "#{pane_title}")).toBe("mine\n");
});
