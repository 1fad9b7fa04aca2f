import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import ssh2 from "ssh2";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { itWith } from "../../support/programs.js";
import { PtySession } from "../../support/pty.js";
import { environment, rastty, run } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { churn, holdings, remains, serveHere } from "./churn.js";
import { logIn, SKY, sshArguments, startServer, visit } from "./clients.js";
import { expectRestored, picture } from "./screens.js";

const withSsh = itWith("ssh");
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

async function serve(args = ["cube"], files = {}) {
  const folder = scratchFolder(files);
  const server = await startServer(args, { cwd: folder, env: environment({ XDG_STATE_HOME: folder }) });
  onTestFinished(() => void server.child.kill("SIGKILL"));
  const ssh = (args = [], options = {}) => new PtySession("ssh", sshArguments(server.port, ...args), options);
  const enter = async (args, options) => {
    const session = ssh(args, options);
    await session.waitFor("? help");
    return session;
  };
  return Object.assign(server, { folder, ssh, enter });
}

describe("a visitor", () => {
  withSsh("sees frames, and leaves with q to a restored terminal and status 0", async () => {
    const server = await serve();
    expect(server.output).toMatch(/^Connect with: ssh -p \d+ 127\.0\.0\.1\nHost key: SHA256:\S{43}\n$/);
    const session = await server.enter(["-l", "ana"]);
    const first = picture(session);
    expect(session.terminal.modes.bracketedPasteMode).toBe(true);
    expect(session.text).toMatch(/[▀▄]/);
    await session.waitFor(() => picture(session) !== first);
    session.type("q");
    expect((await session.exited).exitCode).toBe(0);
    expectRestored(session);
    expect(session.text.trim()).toBe("");
    await until(() =>
      expect(server.output).toMatch(
        /arrived as "ana" on "xterm-256color" 80x24; 1 here\n.*left after \d+ s \(quit\); 0 here\n$/,
      ),
    );
  });

  withSsh("sees no folder in a panorama's name, a sequence's name, or what its frames warn of", async () => {
    const frames = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((at) => [
      `secret/frame_${String(at).padStart(4, "0")}.obj`,
      at === 3 ? `mtllib lost.mtl\n${TRIANGLE}` : TRIANGLE,
    ]);
    const args = ["secret", "--sequence", "--environment", "secret/sky.hdr", "--root", "secret"];
    const server = await serve(args, { ...Object.fromEntries(frames), "secret/sky.hdr": SKY });
    writeFileSync(path.join(server.folder, "secret/frame_0005.obj"), "f 1 2 3\n");
    const session = await server.enter([], { columns: 200 });
    await until(() => expect(server.output).toMatch(/warning: secret.*lost\.mtl.*warning: secret.frame_0005/s));
    for (const [key, shown] of [
      ["Y", "--environment sky.hdr"],
      ["i", "textures"],
    ]) {
      session.type(key);
      await session.waitFor(shown);
      expect(session.text).not.toContain("secret");
    }
    expect(session.bytes.toString()).not.toMatch(/secret|lost/);
  });

  withSsh("sees only paths below the served folders, even where two are then the same", async () => {
    const files = { "secret-a/sub/part.obj": `mtllib lost.mtl\n${TRIANGLE}`, "secret-b/sub/part.obj": TRIANGLE };
    const server = await serve(["secret-a", "secret-b"], files);
    const session = await server.enter();
    session.type("i");
    await session.waitFor(/─ sub.part\.obj ─.*watertight.* sub.part\.obj 1.2 /s);
    session.type("\t");
    await session.waitFor(/ sub.part\.obj 2.2 /);
    expect(String(session.bytes)).not.toMatch(/secret|lost/);
  });

  withSsh("turns, resizes and changes their own view alone", async () => {
    const server = await serve(["cube", "--spin", "0"]);
    const [mover, other] = [await server.enter(), await server.enter()];
    const start = picture(mover);
    mover.type("\x1b[C");
    await mover.waitFor(() => picture(mover) !== start);
    mover.type("m");
    mover.resize(120, 40);
    await mover.waitFor(() => /gouraud.*\? help/.test(mover.lines[39]));
    expect(other.lines[23]).toContain("phong");
    await other.waitFor(() => picture(other) === start);
  });

  withSsh("gets truecolor by the terminal's own word, and 256 colours without it", async () => {
    const server = await serve();
    const [plain, able] = [server.ssh(), server.ssh()];
    able.terminal.parser.registerDcsHandler({ intermediates: "$", final: "q" }, () => {
      able.type("\x1bP1$r0;48:2::1:2:3m\x1b\\");
      return true;
    });
    await able.waitFor(() => able.bytes.includes("38;2;"));
    await plain.waitFor("? help");
    expect([plain.bytes.includes("38;5;"), plain.bytes.includes("38;2;")]).toEqual([true, false]);
  });

  withSsh("gets compression without asking for it", async () => {
    const server = await serve();
    const log = path.join(server.folder, "ssh.log");
    await server.enter(["-E", log, "-o", "LogLevel=DEBUG"]);
    expect(readFileSync(log, "utf8")).toMatch(/server->client .* compression: zlib@openssh.com/);
  });

  it("connects without zlib, even under OpenSSH's name", async () => {
    const { port } = await serve();
    const visitor = await visit(port, { ident: "OpenSSH_9.2", algorithms: { compress: ["none"] } });
    await until(() => expect(visitor.frames).toBeGreaterThan(3));
  });

  withSsh("stays through changes of the session's keys", async () => {
    const session = await (await serve()).enter(["-o", "RekeyLimit=8K"]);
    await session.waitFor(() => session.bytes.length > 100_000);
    session.type("q");
    expect((await session.exited).exitCode).toBe(0);
  });

  withSsh("cannot save a picture, and sees no path", async () => {
    const files = { "secret/part.obj": `mtllib gone.mtl\n${TRIANGLE}`, "secret/bad.obj": "f 1 2 3\n" };
    const server = await serve(["secret"], files);
    expect(server.output).toContain("secret/bad.obj");
    const session = await server.enter();
    session.type("p\x1a\ti");
    await session.waitFor(/vertices/i);
    expect(session.text).toContain("part.obj");
    expect(session.bytes.includes("secret")).toBe(false);
    expect(readdirSync(server.folder).sort()).toEqual(["rastty", "secret"]);
  });

  withSsh("is told when their window is past the limit", async () => {
    const session = (await serve()).ssh([], { columns: 420, rows: 30 });
    await session.waitFor("at most 400x120");
  });

  it("reaches the log only as plain text", async () => {
    const server = await serve();
    const visitor = await visit(server.port, { username: "a\x1b[2J\nb", term: "../../etc/\x1bpasswd" });
    await until(() => expect(visitor.frames).toBeGreaterThan(3));
    await until(() => expect(server.output).toContain('as "a\ufffd[2J\ufffdb" on "../../etc/\ufffdpasswd"'));
  });

  it("does not stall others by flooding keys or by not reading", async () => {
    const { port } = await serve();
    const [flooder, sleeper, watcher] = [
      await visit(port),
      await visit(port, { cols: 400, rows: 120 }),
      await visit(port),
    ];
    sleeper.channel.pause();
    flooder.channel.write(`${"\x1b[C".repeat(100_000)}q`);
    await until(() => expect(watcher.frames).toBeGreaterThan(30));
    expect(await flooder.closed).toEqual([0]);
  });
});

describe("the server refuses", () => {
  withSsh.for([
    [["-T"], [], "rastty: the viewer needs a terminal; connect with ssh -t"],
    [[], ["id"], "rastty: this server runs no commands"],
    [["-s"], ["sftp"], "subsystem request failed"],
    [["-N", "-R", "0:127.0.0.1:9", "-o", "ExitOnForwardFailure=yes"], [], "remote port forwarding failed"],
  ])("ssh %j", async ([options, command, message]) => {
    const { status, stdout, stderr } = await run("ssh", [
      ...sshArguments((await serve()).port, ...options),
      ...command,
    ]);
    expect(stderr).toContain(message);
    expect([status > 0, stdout]).toEqual([true, ""]);
  });

  withSsh("to forward a connection", async () => {
    const { port } = await serve();
    const { status, stderr } = await run("ssh", sshArguments(port, "-W", `127.0.0.1:${port}`, "-o", "LogLevel=INFO"));
    expect([status, stderr]).toEqual([255, expect.stringContaining("administratively prohibited")]);
  });

  withSsh.for([
    ["--max-sessions", "the server is full"],
    ["--max-per-address", "too many sessions from your address"],
  ])("a visitor past %s, until one leaves", async ([option, message]) => {
    const server = await serve(["cube", option, "1"]);
    const first = await server.enter();
    const second = server.ssh();
    expect((await second.exited).exitCode).toBe(1);
    expect(second.text).toContain(message);
    first.kill("SIGKILL");
    await until(() => expect(server.output).toContain("(disconnected); 0 here"));
    await server.enter();
  });

  withSsh("a crowd that never logs in, with a message", async () => {
    const { port } = await serve(["cube", "--max-sessions", "1"]);
    await Promise.all(
      Array.from({ length: 9 }, () =>
        once(
          connect(port, "127.0.0.1").on("error", () => {}),
          "data",
        ),
      ),
    );
    expect((await run("ssh", sshArguments(port, "-o", "LogLevel=INFO"))).stderr).toContain(
      "rastty: the server is full",
    );
  });

  it("a second viewer, and more than a few channels, on one connection", async () => {
    const { client } = await visit((await serve()).port);
    const open = () =>
      new Promise((resolve) =>
        client.shell((error, channel) => resolve(error?.message ?? text(channel.resume().stderr))),
      );
    const refusal = "rastty: one viewer for each connection\r\n";
    expect([await open(), await open(), await open(), await open()]).toEqual([
      refusal,
      refusal,
      refusal,
      expect.stringContaining("open failure"),
    ]);
  });

  it("a client that is too slow to log in", async () => {
    const { port } = await serve(["cube", "--login-timeout", "0.2"]);
    expect(await text(connect(port, "127.0.0.1"))).toContain("rastty: no session within 0.2 s");
  });

  withSsh("a client that logs in but opens no viewer in time", async () => {
    const server = await serve(["cube", "--login-timeout", "3"]);
    const { stderr } = await run("ssh", sshArguments(server.port, "-N", "-o", "LogLevel=INFO"));
    expect(stderr).toContain("Received disconnect");
    await until(() => expect(server.output).toContain("refused: no session within 3 s"));
  });

  withSsh("a visitor who idles, though their terminal goes on answering", async () => {
    const session = (await serve(["cube", "--idle-timeout", "1"])).ssh();
    await session.exited;
    expectRestored(session);
    expect(session.text.trim()).toBe("rastty: closed after 1 s without a key");
  });

  it("garbage, and nothing else with it", async () => {
    const { port } = await serve();
    const visitor = await visit(port);
    for (const garbage of ["GET / HTTP/1.1\r\n\r\n", `SSH-2.0-x\r\n${"\xff".repeat(64)}`, "\0".repeat(100_000)]) {
      const socket = connect(port, "127.0.0.1").on("error", () => {});
      await new Promise((resolve) => socket.resume().on("close", resolve).end(garbage, "latin1"));
    }
    const sock = connect(port, "127.0.0.1");
    const spoiled = await visit(port, { sock });
    await until(() => expect(spoiled.frames).toBeGreaterThan(3));
    sock.write(Buffer.alloc(200, 0xa5));
    await spoiled.closed;
    const { frames } = visitor;
    await until(() => expect(visitor.frames).toBeGreaterThan(frames + 3));
  });
});

describe("with --authorized-keys", () => {
  const [listed, stranger] = [0, 1].map(() => ssh2.utils.generateKeyPairSync("ed25519"));
  const rsa = ssh2.utils.generateKeyPairSync("rsa", { bits: 2048 });
  const guarded = () => serve(["cube", "--authorized-keys", "keys"], { keys: `${listed.public}\n${rsa.public}\n` });

  withSsh("only a listed key gets in", async () => {
    const server = await guarded();
    const identity = (name, pair) => {
      writeFileSync(path.join(server.folder, name), pair.private, { mode: 0o600 });
      return ["-i", path.join(server.folder, name)];
    };
    await server.enter(identity("listed", listed));
    await server.enter(identity("rsa", rsa));
    for (const args of [identity("stranger", stranger), []]) {
      expect((await run("ssh", sshArguments(server.port, ...args))).stderr).toContain("Permission denied (publickey)");
    }
    await until(() => expect(server.output.match(/refused: .* offered no listed key/g)).toHaveLength(2));
  });

  it("a listed key's name with another key's signature does not", async () => {
    const key = ssh2.utils.parseKey(stranger.private);
    key.getPublicSSH = () => ssh2.utils.parseKey(listed.public).getPublicSSH();
    const authHandler = [{ type: "publickey", username: "visitor", key }];
    await expect(logIn((await guarded()).port, { authHandler })).rejects.toThrow("authentication methods failed");
  });
});

describe("the server", () => {
  withSsh.for(["SIGINT", "SIGTERM"])("restores every visitor's terminal on %s", async (signal) => {
    const server = await serve();
    const sessions = [await server.enter(), await server.enter()];
    server.child.kill(signal);
    for (const session of sessions) {
      await session.exited;
      expectRestored(session);
      expect(session.text.trim()).toBe("rastty: the server is shutting down");
    }
    expect(await server.exited).toBe(0);
  });

  it("names a port that is taken, or an input that is missing, in one line", async () => {
    const { port, folder } = await serve();
    const fail = async (...args) => {
      const { status, stderr } = await rastty(["serve", "--host-key", "key", "--port", `${port}`, ...args], {
        cwd: folder,
      });
      return [status, stderr];
    };
    expect(await fail("cube")).toEqual([
      1,
      `rastty: cannot listen on 127.0.0.1 port ${port}: address already in use\n`,
    ]);
    expect(await fail("gone.obj")).toEqual([1, "rastty: gone.obj: no such file or directory\n"]);
  });

  it("keeps no timer, listener or object from visits, however they end", async () => {
    const { port, close } = await serveHere();
    await churn(port, 8);
    const before = await holdings();
    await churn(port, 24);
    const after = await holdings();
    await until(() => expect(remains()).toBe(0));
    await close();
    // The test runner has timers of its own that come and go.
    expect(after.timers).toBeLessThanOrEqual(before.timers + 1);
    expect(after.listeners).toBe(before.listeners);
  });
});
