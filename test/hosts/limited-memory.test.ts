// Under `ulimit -v`, as on a cluster's login node.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, vi } from "vitest";
import { RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { PtySession } from "../support/pty.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { visit } from "./ssh/clients.js";

const withBash = itWith("bash");
const limited = (kilobytes, script, ...args) => ["-c", `ulimit -v ${kilobytes}; ${script}`, process.execPath, ...args];
const inPty = (kilobytes, args) => new PtySession("bash", limited(kilobytes, 'exec "$0" "$@"', RASTTY, ...args));
const childOf = (pid) => Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
const until = (condition) => vi.waitFor(condition, { timeout: 20_000 });

/** What Node reserves before it runs anything: 0.5 GB in version 20, and 1.1 in version 26. */
const nodeKilobytes = () =>
  Number(execFileSync(process.execPath, ["-p", '/VmSize:\\s+(\\d+)/.exec(fs.readFileSync("/proc/self/status"))[1]']));

const FRAME = ["--threads", "8", "--size", "40x12", "-o", "-"];
const LIBRARY = JSON.stringify(new URL("../../dist/index.js", import.meta.url));

describe.runIf(process.platform === "linux")("with little address space", () => {
  withBash.for([2_000_000, 4_000_000])("%i kB draws the same picture with the threads that fit", async (kilobytes) => {
    const drawn = await run("bash", limited(kilobytes, '"$0" "$@"', RASTTY, "render", "knot", ...FRAME));
    expect(drawn).toMatchObject({ status: 0, stderr: "", stdout: (await rastty(["render", "knot", ...FRAME])).stdout });
  });

  withBash("the library draws with the threads that fit", async () => {
    const program = `
      import { Camera, Framebuffer, loadScene, Renderer } from ${LIBRARY};
      const picture = new Framebuffer(64, 64);
      new Renderer().render(await loadScene("cube"), new Camera(), picture, { threads: 8 });
      console.log(picture.pixelAt(32, 32)[3]);`;
    const node = '"$0" --disable-wasm-trap-handler --input-type=module -e "$1"';
    expect(await run("bash", limited(3_000_000, node, program))).toMatchObject({ status: 0, stdout: "255\n" });
  });

  withBash("threads that add speed leave room for one that a reader needs", async () => {
    const program = `
      import { Camera, Framebuffer, loadScene, Renderer } from ${LIBRARY};
      new Renderer().render(await loadScene("cube"), new Camera(), new Framebuffer(64, 64), { threads: 8 });
      await loadScene("empty.step").catch(({ message }) => console.log(message));`;
    const cwd = scratchFolder({ "empty.step": "ISO-10303-21;\nHEADER;\nENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n" });
    // As the command runs itself. glibc would else reserve 64 MB for each thread that happens to allocate.
    const node =
      'MALLOC_ARENA_MAX=1 "$0" --disable-wasm-trap-handler --wasm-max-mem-pages=8000 --input-type=module -e "$1"';
    const [tight, ample] = [nodeKilobytes() + 2_500_000, "unlimited"].map((limit) =>
      run("bash", limited(limit, node, program), { cwd }),
    );
    expect((await ample).stdout).toMatch(/^empty.step: /);
    expect(await tight).toMatchObject({ status: 0, stdout: (await ample).stdout });
  });

  withBash("pipes, failures and their status pass through", async () => {
    const triangle = "<(printf 'v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n')";
    const info = await run("bash", limited(2_000_000, `"$0" "$1" info --json ${triangle}`, RASTTY));
    expect(JSON.parse(info.stdout)).toMatchObject({ triangles: 1 });
    const wrong = await run("bash", limited(2_000_000, '"$0" "$@"', RASTTY, "render", "cube", "--aa", "9"));
    expect(wrong).toMatchObject({ status: 2, stderr: expect.stringMatching(/^rastty: .*\n$/) });
  });

  withBash("a model that does not fit is one line", async () => {
    const cwd = scratchFolder();
    const header = "ply\nformat binary_little_endian 1.0\nelement vertex 40000000\n";
    const axes = [..."xyz"].map((axis) => `property float ${axis}\n`).join("");
    execFileSync(
      "bash",
      ["-c", 'printf %s "$0" > cloud.ply; truncate -s +480000000 cloud.ply', `${header}${axes}end_header\n`],
      { cwd },
    );
    const { status, stderr } = await run(
      "bash",
      limited(1_500_000, '"$0" "$@"', RASTTY, "render", "cloud.ply", ...FRAME),
      { cwd },
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: .*out of memory.*\n$/)]);
  });

  withBash.for([
    ["q", 0, (session) => session.type("q")],
    ["SIGTERM", 143, (session) => session.kill("SIGTERM")],
    ["an abort in V8", 1, (session) => process.kill(childOf(session.pty.pid), "SIGABRT")],
  ])("the viewer restores the terminal after %s", async ([cause, exitCode, end]) => {
    const session = inPty(2_000_000, ["knot", "--threads", "8"]);
    await session.waitFor("▄");
    end(session);
    expect(await session.exited).toMatchObject({ exitCode });
    expect([session.terminal.buffer.active.type, session.terminal.modes.mouseTrackingMode]).toEqual(["normal", "none"]);
    expect(session.text.trim()).toMatch(cause.includes("abort") ? /^rastty: out of memory.*$/ : /^$/);
  });

  withBash("answers that are on their way when the viewer aborts do not reach the shell", async () => {
    const script = '"$0" "$@"; read -r line; echo "the shell read [$line]"';
    const session = new PtySession("bash", limited(2_000_000, script, RASTTY, "knot"));
    await session.waitFor("? help");
    const held = [];
    session.answers = false;
    session.terminal.onData((answer) => held.push(answer));
    await session.waitFor(() => held.length > 0);
    process.kill(childOf(childOf(session.pty.pid)), "SIGABRT");
    await session.waitFor(() => session.terminal.buffer.active.type === "normal");
    session.answers = true;
    session.type(held.join(""));
    await session.waitFor("out of memory");
    // Not a carriage return, which would end no line if it came while the terminal is still raw.
    session.type("\n");
    await session.exited;
    expect(session.text.trim()).toMatch(/^rastty: out of memory.*\n+the shell read \[\]$/);
  });

  withBash("echo and line editing are back after the viewer is killed outright", async () => {
    const script = '"$0" "$@"; echo "status $?"; stty -a | grep -oE -- "-?(icanon|echo) " | xargs';
    const session = new PtySession("bash", limited(2_000_000, script, RASTTY, "cube"));
    await session.waitFor("? help");
    process.kill(childOf(childOf(session.pty.pid)), "SIGKILL");
    await session.exited;
    expect(session.text.trim()).toBe("rastty: ended by SIGKILL\nstatus 137\nicanon echo");
  });

  // The lower limit leaves no room for the transport's thread.
  withBash.for([630_000, 3_500_000])(
    "%i kB to spare serves a visitor, and stops with its first process",
    async (kilobytes) => {
      const server = inPty(nodeKilobytes() + kilobytes, [
        "serve",
        "--port",
        "0",
        "--host-key",
        `${scratchFolder()}/key`,
      ]);
      await server.waitFor("Host key");
      const visitor = await visit(Number(/ssh -p (\d+)/.exec(server.text)[1]));
      await until(() => expect(visitor.frames).toBeGreaterThan(3));
      server.kill("SIGTERM");
      await visitor.closed;
      visitor.client.end();
      expect(await server.exited).toMatchObject({ exitCode: 0 });
    },
  );
});
