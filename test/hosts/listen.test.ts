import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PNG } from "pngjs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession, rasttyInPty } from "../support/pty.js";
import { run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { box, stlOf } from "../support/solids.js";
import { readProjectFile } from "../support/sources.js";
import { boxObj } from "../viewer/scenes.js";
import { signalAfter } from "./signal-after.js";

const FILES = { "a.obj": boxObj([1, 2, 3]), "b.obj": boxObj([300, 100, 200], 5), "bad.obj": "f 1 2 3\n" };
/** A narrow window makes a small snapshot. */
const WINDOW = { columns: 90, rows: 6 };

async function listening(args = ["a.obj"], files = {}) {
  const cwd = scratchFolder({ ...FILES, ...files });
  const session = rasttyInPty([...args, "--listen", "rastty.sock", "--spin", "0", "--aa", "1"], { cwd, ...WINDOW });
  const path = join(cwd, "rastty.sock");
  await vi.waitUntil(() => existsSync(path), { timeout: 30_000 });
  const socket = connect(path);
  onTestFinished(() => socket.destroy());
  const answers = createInterface(socket)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await answers.next()).value);
  const send = (line) => socket.write(`${line}\n`) && next();
  return { cwd, session, path, socket, send, next };
}

describe("--listen", () => {
  it("opens a file from the same side, saves a picture, and answers quit", async () => {
    const { cwd, session, path, send } = await listening();
    expect(statSync(path).mode & 0o777).toBe(0o600);
    for (const line of [
      "yaw 90",
      "pitch 0\r",
      "ortho",
      "open b.obj",
      "background transparent",
      "save out.png",
      "print-options",
    ]) {
      expect(await send(line), line).toEqual({ ok: true });
    }
    await session.waitFor(/--yaw 90 --pitch 0[\s\S]*b\.obj 2\/2/);
    const { data, width, height } = PNG.sync.read(readFileSync(join(cwd, "out.png")));
    expect([data[3], data[4 * (width * (height >> 1) + (width >> 1)) + 3]]).toEqual([0, 255]);
    expect(await send("quit")).toEqual({ ok: true });
    expect([(await session.exited).exitCode, existsSync(path)]).toEqual([0, false]);
  });

  it("watches the file that it has opened, whatever has failed to open since", async () => {
    const { cwd, session, send } = await listening(["a.obj", "--watch"]);
    expect([await send("open b.obj"), await send("open bad.obj")]).toMatchObject([{ ok: true }, { ok: false }]);
    writeFileSync(join(cwd, "b.obj"), boxObj([7, 8, 9]));
    await session.waitFor(/b\.obj 2\/2.* 7 × 8 × 9/);
  });

  it("answers a bad line with an error, and changes nothing", async () => {
    const texture = PNG.sync.write(new PNG({ width: 1, height: 1 }));
    const files = {
      "t.obj": `mtllib t.mtl\nusemtl m\n${boxObj()}`,
      "t.mtl": "newmtl m\nmap_Kd t.png\n",
      "t.png": texture,
    };
    const { cwd, session, send, socket, next } = await listening(["t.obj"], files);
    for (const [line, error] of [
      ["spin fast", "spin must be a number"],
      ["", 'no command ""'],
      ["open bad.obj", "bad.obj:1"],
      ["open missing.obj", "missing.obj"],
      ["save t.png", "will not overwrite t.png"],
      ["save t.obj", "save writes .png or .ppm"],
    ]) {
      expect(await send(line)).toEqual({ ok: false, error: expect.stringContaining(error) });
    }
    socket.end(`${"x".repeat(200_000)}\nmode flat`);
    expect([await next(), await next()]).toEqual([
      { ok: false, error: expect.stringContaining("at most") },
      { ok: true },
    ]);
    await session.waitFor("t.obj · flat");
    expect(readFileSync(join(cwd, "t.png"))).toEqual(texture);
  });

  it("removes its socket for a signal that comes the moment that it is made", async () => {
    const cwd = scratchFolder();
    const preload = signalAfter("net.Server.prototype", "listen");
    const session = new PtySession(process.execPath, [...preload, RASTTY, "cube", "--listen", "a.sock"], { cwd });
    const { exitCode, signal } = await session.exited;
    expect([signal ? 128 + signal : exitCode, readdirSync(cwd)]).toEqual([143, []]);
  });

  it.each(["SIGTERM", "SIGHUP"])("removes its socket on %s", async (signal) => {
    const { session, path, socket } = await listening();
    await session.waitFor("a.obj");
    const closed = once(socket, "close");
    session.kill(signal);
    await Promise.all([session.exited, closed]);
    expect(existsSync(path)).toBe(false);
  });

  it("leaves a file that is already there", async () => {
    const cwd = scratchFolder(FILES);
    const session = rasttyInPty(["a.obj", "--listen", "b.obj"], { cwd });
    expect((await session.exited).exitCode).toBe(1);
    expect([session.text, readFileSync(join(cwd, "b.obj"), "utf8")]).toEqual([
      expect.stringContaining("that file exists"),
      FILES["b.obj"],
    ]);
  });

  itWith("python3")("runs the manual's Python", async () => {
    const { cwd } = await listening(["a.obj"], { "part.stl": stlOf(box([0, 0, 0], [20, 20, 20])) });
    writeFileSync(join(cwd, "drive.py"), /```python\n([\s\S]*?)```/.exec(readProjectFile("docs/viewing.md"))[1]);
    expect(await run("python3", ["drive.py"], { cwd })).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(join(cwd, "cut.png"))).toBe(true);
  });
});

describe("the user's files", () => {
  it("gets one picture for a held p, even if the user quits at once", async () => {
    const cwd = scratchFolder(FILES);
    const session = rasttyInPty(["a.obj", "--aa", "1"], { cwd, ...WINDOW });
    await session.waitFor("? help");
    session.type("pppppq");
    await session.exited;
    expect(readdirSync(cwd).filter((name) => name.endsWith(".png"))).toEqual(["a-001.png"]);
  });

  it("records a GIF until the key is pressed again, and a cast until the end, over no other file", async () => {
    const cwd = scratchFolder({ ...FILES, "a-001.gif": "mine" });
    const session = rasttyInPty(["a.obj", "--spin", "0"], { cwd, columns: 60, rows: 12 });
    await session.waitFor("? help");
    session.type("\x12");
    await session.waitFor("recording");
    session.type("m");
    await session.waitFor("gouraud");
    session.type("\x12");
    await session.waitFor("saved a-002.gif");
    const gif = readFileSync(join(cwd, "a-002.gif"));
    expect([gif.toString("latin1", 0, 6), gif.readUInt16LE(6), gif.readUInt16LE(8)]).toEqual(["GIF89a", 360, 144]);
    expect(readFileSync(join(cwd, "a-001.gif"), "utf8")).toBe("mine");

    session.type("?record cast\rm");
    await session.waitFor("flat");
    session.type("q");
    await session.waitFor("saved a-001.cast");
    const [header, ...events] = readFileSync(join(cwd, "a-001.cast"), "utf8").trim().split("\n").map(JSON.parse);
    expect(header).toMatchObject({ version: 2, width: 60, height: 12 });
    expect(events.map(([, , text]) => text).join("")).toMatch(/▀|▄/);
    expect(events.map(([time]) => time)).toEqual(events.map(([time]) => time).sort((a, b) => a - b));
  });
});
