import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { PROJECT } from "../support/paths.js";
import { PtySession } from "../support/pty.js";
import { run } from "../support/run.js";

const LIBRARY = pathToFileURL(path.join(PROJECT, "dist/index.js"));
const program = (code) => [
  "--input-type=module",
  "-e",
  `const { cube, Label, Scene, SceneObject, view } = await import("${LIBRARY}");
   const scene = new Scene();
   const box = scene.add(new SceneObject(cube()));
   ${code}`,
];
const start = (code) => new PtySession(process.execPath, program(code));

it("calls onFrame until paused, pins labels as text, and lets onKey keep keys", async () => {
  const session = start(`
    const label = box.add(new Label("", { position: [0, 1, 0] }));
    let [frames, kept] = [0, ""];
    await view(scene, {
      mode: "flat",
      onFrame: () => { label.text = "frame " + ++frames + " \\x1b[2J{red-fg}" + kept; },
      onKey: (name) => ["m", "q", "C-c"].includes(name) && Boolean((kept += name)),
    });
    console.log("kept", kept);`);
  await session.waitFor(/frame \d\d+ �\[2J\{red-fg\}/);
  session.type("mq");
  await session.waitFor(/\}mq[\s\S]* flat /);
  session.type(" ");
  await session.waitFor("paused");
  session.type("\x03");
  expect((await session.exited).exitCode).toBe(0);
  expect(session.text.trim()).toBe("kept mqC-c");
});

it("can be run twice, ended by a signal of the program's, and followed by a prompt", async () => {
  const session = start(`
    await view(scene, { signal: AbortSignal.timeout(300) });
    await view(scene, { mode: "wireframe" });
    const lines = (await import("node:readline/promises")).createInterface(process.stdin, process.stdout);
    console.log("hello", await lines.question("name? "));
    lines.close();`);
  await session.waitFor("wireframe");
  session.type("q");
  await session.waitFor("name?");
  session.type("you\r");
  expect((await session.exited).exitCode).toBe(0);
  expect(session.text).toContain("hello you");
});

it("restores the terminal before it rejects with the program's error", async () => {
  const session = start(`
    const onFrame = (seconds) => { if (seconds > 0.2) throw new Error("oops"); };
    await view(scene, { onFrame }).catch((error) => console.log("caught", error.message));`);
  await session.exited;
  expect(session.text.trim()).toBe("caught oops");
});

it.each([
  ['{ mode: "shiny" }', 'mode must be one of phong, .*, not "shiny"'],
  ["{ colour: 1 }", 'no setting "colour"'],
  ["{}", "view\\(\\) needs a terminal"],
])("says what is wrong with %s and no terminal", async (options, message) => {
  const { stdout } = await run(
    process.execPath,
    program(`await view(scene, ${options}).catch((error) => console.log(error.message));`),
  );
  expect(stdout).toMatch(new RegExp(message));
});
