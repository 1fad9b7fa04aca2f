import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession, rasttyInPty } from "../support/pty.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "../viewer/scenes.js";
import { isRestored, KEYS, outline, pixels, settle } from "../viewer/screen.js";

/** Runs a line in which `rastty` is the viewer, and then tells its status and whether the terminal's modes are as before. */
function inShell(line: string, cwd = scratchFolder()) {
  const script = `rastty() { sh -c 'echo $$ > pid; exec "$@"' - "$NODE" $FLAGS "$RASTTY" "$@"; }
    before=$(stty -g); ${line}; status=$?; [ "$(stty -g)" = "$before" ] && echo "status $status, modes kept"; read done`;
  const session = new PtySession("sh", ["-c", script], { cwd, env: { NODE: process.execPath, RASTTY } });
  const signal = (name: string) => process.kill(Number(readFileSync(path.join(cwd, "pid"), "utf8")), name);
  return { session, signal };
}

describe("the terminal is restored", () => {
  it.each([
    ["q", 0],
    ["\x03", 0],
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
    ["SIGQUIT", 131],
  ])("after %j", async (cause, status) => {
    const { session, signal } = inShell("rastty");
    await session.waitFor("? help");
    expect(isRestored(session)).toBe(false);
    if (cause.startsWith("SIG")) signal(cause);
    else session.type(cause);
    await session.waitFor("status");
    const shown = session.text.replace("Hangup", "").trim();
    expect([isRestored(session), shown]).toEqual([true, `status ${status}, modes kept`]);
  });

  it.each([
    ["throw new Error('out of luck')", "rastty: out of luck\nstatus 1"],
    ["Promise.reject(new Error('out of luck'))", "rastty: out of luck\nstatus 1"],
    ["process.exit(7)", "status 7"],
  ])("after a crash by %s", async (fault, output) => {
    const cwd = scratchFolder({ "fault.cjs": `process.on("SIGUSR2", () => { ${fault} });` });
    const { session, signal } = inShell("FLAGS='-r ./fault.cjs' rastty cube --spin 0", cwd);
    await settle(session);
    signal("SIGUSR2");
    await session.waitFor("status");
    expect([isRestored(session), session.text.trim()]).toEqual([true, `${output}, modes kept`]);
  });

  itWith("bash")("on Ctrl+Z, and taken again at its new size on fg", async () => {
    const env = { PS1: "ready> ", NODE: process.execPath, RASTTY, HISTFILE: "" };
    const session = new PtySession("bash", ["--norc", "-i"], { env });
    await session.waitFor("ready>");
    // Under a wrapper, as with `npm start`: the shell comes back only if the whole job stops.
    session.type(`sh -c '"$NODE" "$RASTTY"; true'\r`);
    await session.waitFor("? help");
    session.type("\x1a");
    await session.waitFor(/Stopped.*ready>$/ms);
    expect(isRestored(session)).toBe(true);
    session.resize(100, 30);
    session.type("fg\r");
    await session.waitFor(() => session.lines[29].length === 99 && outline(session).area > 0);
    session.type("q");
    await session.waitFor(() => isRestored(session) && session.text.trim().endsWith("ready>"));
  });

  itWith("bash")("and stays so when a stopped job is killed, also after bg", async () => {
    for (const inBackground of [false, true]) {
      const env = { PS1: "ready> ", NODE: process.execPath, RASTTY, HISTFILE: "" };
      const session = new PtySession("bash", ["--norc", "-i"], { env });
      await session.waitFor("ready>");
      session.type(`"$NODE" "$RASTTY"\r`);
      await session.waitFor("? help");
      session.type("\x1a");
      await session.waitFor(/Stopped.*ready>$/ms);
      if (inBackground) {
        // `wait` ends when the job stops. Asking for reports by `bash -b` instead can crash bash itself.
        session.type("bg; wait %1\r");
        await session.waitFor(/Stopped.*Stopped/s);
      }
      session.type("kill %1; while kill -0 %1 2>/dev/null; do sleep 0.1; done; echo gone$?\r");
      await session.waitFor("gone0");
      expect(isRestored(session)).toBe(true);
    }
  });
});

it("prints one plain frame on a terminal that cannot move its cursor", async () => {
  const session = rasttyInPty([], { env: { TERM: "dumb", COLORTERM: undefined } });
  expect((await session.exited).exitCode).toBe(0);
  expect(session.bytes.toString()).toMatch(/^(?:[ -~]*\r\n){23}$/);
});

it("ends by the hang-up, not by an abort, when its window is closed", async () => {
  const session = rasttyInPty([]);
  await session.waitFor("? help");
  session.answers = false;
  session.pty.destroy();
  expect((await session.exited).signal).toBe(constants.signals.SIGHUP);
});

describe("inputs", () => {
  it("reports the only input's failure in one line", async () => {
    const { session } = inShell("rastty bad.obj", scratchFolder({ "bad.obj": "v 0 0 0\nf 1 2 3\n" }));
    await session.waitFor("status");
    expect(session.text.trim()).toMatch(/^rastty: bad\.obj:2: [^\n]+\nstatus 1, modes kept$/);
    expect(isRestored(session)).toBe(true);
  });

  it("steps past a bad file, keeps the mode, and repeats the messages on leaving", async () => {
    const cwd = scratchFolder({
      "a.obj": `mtllib gone.mtl\nusemtl red\n${boxObj()}`,
      "b.obj": "",
      "c{red-fg}\x1b[5m.obj": boxObj(),
    });
    const { session } = inShell("rastty .", cwd);
    await session.waitFor(/gone\.mtl.*a\.obj 1\/3.*warning/s);
    session.type("m\t");
    await session.waitFor(/b\.obj: the file is empty.*b\.obj 2\/3/s);
    session.type("\t");
    await session.waitFor("c{red-fg}\ufffd[5m.obj 3/3 · gouraud");
    session.type(KEYS.backTab.repeat(2));
    await session.waitFor("a.obj 1/3 · gouraud");
    session.type("q");
    await session.waitFor("status 0");
    expect(session.text.trim()).toMatch(
      /^rastty: warning: .*gone\.mtl.*\nrastty: warning: b\.obj: the file is empty\nstatus/s,
    );
  });

  it("reads keys from the terminal when the model is piped in", async () => {
    const { session } = inShell("cat box.obj | rastty -", scratchFolder({ "box.obj": boxObj() }));
    await session.waitFor("stdin · phong · 12 triangles");
    session.type("m");
    await session.waitFor("gouraud");
    session.type("q");
    await session.waitFor("status 0, modes kept");
  });

  it.each([
    ["rastty - <> slow", "q"],
    ["rastty slow", "\x03"],
  ])("shows progress in `%s`, and quits during the load on %j", async (line, key) => {
    const cwd = scratchFolder();
    execFileSync("mkfifo", ["slow"], { cwd });
    const { session } = inShell(line, cwd);
    await session.waitFor(/Opening.*0%/s);
    session.type(key);
    await session.waitFor("status 0, modes kept");
  });

  it("keeps the keys typed during a load for the model", async () => {
    const cwd = scratchFolder();
    execFileSync("mkfifo", ["slow.obj"], { cwd });
    const session = rasttyInPty(["slow.obj"], { cwd });
    await session.waitFor("Opening");
    session.type("mm?");
    await session.waitFor("Keys");
    writeFileSync(path.join(cwd, "slow.obj"), boxObj());
    await session.waitFor("slow.obj · flat");
  });
});

describe("--watch", () => {
  async function watch(files: Record<string, string>, model = "box.obj", ...options: string[]) {
    const cwd = scratchFolder(files);
    const session = rasttyInPty([model, "--watch", "--spin", "0", ...options], { cwd });
    await settle(session);
    return { session, at: (name: string) => path.join(cwd, name) };
  }

  it("keeps the view through saves by rename, and the last good model through a half-written one", async () => {
    const { session, at } = await watch({ "box.obj": boxObj() });
    await settle(session, `${KEYS.left}--m`);
    const picture = () => pixels(session).slice(0, 40).join();
    const before = picture();
    const save = (text: string) => {
      writeFileSync(at("box.tmp"), text);
      renameSync(at("box.tmp"), at("box.obj"));
    };
    save(boxObj([20, 20, 20], 5));
    await session.waitFor("gouraud · 10 triangles");
    save(boxObj());
    await session.waitFor(() => session.text.includes("12 triangles") && picture() === before);
    writeFileSync(at("box.obj"), `${boxObj()}v 1 2`);
    await session.waitFor(/box\.obj:15: .*last good/s);
    expect(picture()).toBe(before);
    save(boxObj([20, 20, 20], 4));
    await session.waitFor(() => session.text.includes("8 triangles") && !session.text.includes("last good"));
  });

  it("notices a material that appears, and then changes", async () => {
    const { session, at } = await watch({ "box.obj": `mtllib box.mtl\nusemtl paint\n${boxObj()}` });
    await settle(session, "mmmmmm");
    for (const [color, seen] of [
      ["1 0 0", 0xff0000],
      ["0 0 1", 0x0000ff],
    ]) {
      writeFileSync(at("box.mtl"), `newmtl paint\nKd ${color}\n`);
      await session.waitFor(() => pixels(session)[23][40] === seen);
    }
  });

  it("keeps a section at its coordinate when the part grows", async () => {
    const { session, at } = await watch({ "box.obj": boxObj([20, 20, 20]) }, "box.obj", "--section", "x:0.25");
    const [reading] = /section x = \S+/.exec(session.text);
    writeFileSync(at("box.obj"), boxObj([80, 20, 20], 5));
    await session.waitFor("10 triangles");
    expect(session.text).toContain(`${reading} `);
  });

  it.each(["out/box.obj", "out", "."])("waits for a model to be built, given %s", async (input) => {
    const cwd = scratchFolder();
    const { session } = inShell(`rastty ${input} --watch`, cwd);
    await session.waitFor("Waiting for");
    mkdirSync(path.join(cwd, "out"));
    writeFileSync(path.join(cwd, "out/box.obj"), boxObj());
    await session.waitFor("box.obj · phong · 12 triangles");
    session.type("q");
    await session.waitFor("status");
    expect(session.text.trim()).toBe("status 0, modes kept");
  });

  it("says why, if the model never came", async () => {
    const { session } = inShell("rastty box.obj --watch");
    await session.waitFor("Waiting for box.obj");
    session.type("q");
    await session.waitFor(/box\.obj: no such file.*status 1/s);
  });

  it("follows the models that come and go in a folder, and stays on the one that is shown", async () => {
    const { session, at } = await watch({ "b/box.obj": boxObj(), "c/box.obj": boxObj() }, ".");
    await session.waitFor("b/box.obj 1/2");
    mkdirSync(at("a"));
    writeFileSync(at("a/box.obj"), boxObj([20, 20, 20], 3));
    await session.waitFor("b/box.obj 2/3");
    rmSync(at("c/box.obj"));
    await session.waitFor("b/box.obj 2/2");
    rmSync(at("b/box.obj"));
    writeFileSync(at("c/box.obj"), boxObj([20, 20, 20], 4));
    await session.waitFor(/last good.*b\/box.obj 2\/3/s);
    session.type("\t");
    await session.waitFor("c/box.obj 2/2 · phong · 8 triangles");
  });

  it("outlasts a build that removes the folder", async () => {
    const { session, at } = await watch({ "out/box.obj": boxObj() }, "out/box.obj");
    rmSync(at("out"), { recursive: true });
    await session.waitFor("no such file");
    mkdirSync(at("out"));
    writeFileSync(at("out/box.obj"), boxObj([20, 20, 20], 3));
    await session.waitFor("6 triangles");
  });
});
