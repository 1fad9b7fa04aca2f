// The viewer inside GNU screen, with its default settings, inside an emulator.
import { expect, onTestFinished } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession } from "../support/pty.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

itWith("screen").for(["screen", "xterm-256color"])(
  "with TERM=%s, prints no query, and leaves the prompt on a clean screen",
  async (term) => {
    const env = { SCREENDIR: scratchFolder(), STY: undefined };
    const script = `env -u STY TERM=${term} "$0" "$1" cube --spin 0; printf 'prompt$ '; read line`;
    const args = ["-U", "-c", "/dev/null", "-S", "test", "sh", "-c", script, process.execPath, RASTTY];
    const session = new PtySession("screen", args, { env });
    onTestFinished(() => run("screen", ["-S", "test", "-X", "quit"], { env }));
    await session.waitFor("▄");
    session.type("?");
    await session.waitFor("quit");
    session.type("?q");
    await session.waitFor("prompt$");
    expect(session.text.trim()).toBe("prompt$");
    expect(session.bytes.toString()).not.toMatch(/\$qm|\+q5|Gi=31/);
  },
);
