import { expect, it } from "vitest";
import { RASTTY } from "../support/paths.js";
import { PtySession } from "../support/pty.js";

/** Opens the help, which blessed lays out, presses some keys and quits. Returns the help. */
async function useViewer(nodeOptions, keys = "") {
  const session = new PtySession(process.execPath, [...nodeOptions, RASTTY, "cube"], { columns: 160, rows: 60 });
  await session.waitFor("▄");
  session.type(`${keys}?`);
  await session.waitFor("quit");
  const help = session.text;
  session.type("?q");
  expect([(await session.exited).exitCode, session.text.trim()]).toEqual([0, ""]);
  return help;
}

it.for(["delete", "throw"])("runs with __proto__ disabled, as Deno has it (%s)", async (mode) => {
  expect(await useViewer([`--disable-proto=${mode}`])).toContain("┌");
});

it("ignores Ctrl+Z on Windows, where no process can be sent SIGTSTP", async () => {
  const windows = `
    Object.defineProperty(process, "platform", { value: "win32" });
    process.kill = (_, signal) => { throw new TypeError("Unknown signal: " + signal); };`;
  expect(await useViewer(["--import", `data:text/javascript,${encodeURIComponent(windows)}`], "\x1a")).toContain("┌");
});
