import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { RASTTY } from "../../support/paths.js";
import { itWith } from "../../support/programs.js";
import { PtySession, rasttyInPty } from "../../support/pty.js";
import { rastty } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";
import { click } from "../../viewer/screen.js";
import { SKY, sshArguments, visit } from "../ssh/clients.js";
import { expectRestored, picture, scanned } from "../ssh/screens.js";

const withSsh = itWith("ssh");
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
const SERVE = ["serve", "--present", "--port", "0", "--host-key", "key", "--spin", "0"];
const LEFT = "\x1b[D";

async function joinable(presenter) {
  await presenter.waitFor(/ssh -p \d+ 127\.0\.0\.1.*0 watching/s);
  const port = Number(/ssh -p (\d+)/.exec(presenter.text)[1]);
  const join = async (options = {}, args = []) => {
    const follower = new PtySession("ssh", sshArguments(port, "-o", "SendEnv=COLORTERM", ...args), options);
    await follower.waitFor("following");
    return follower;
  };
  return { presenter, port, join };
}

async function present(args, files = {}) {
  const folder = scratchFolder(files);
  const talk = await joinable(rasttyInPty([...SERVE, ...args], { cwd: folder }));
  // Any key leaves the join screen.
  talk.presenter.type("\x1b");
  await talk.presenter.waitFor(() => !talk.presenter.text.includes("only this machine"));
  return { ...talk, folder };
}

/** Waits until all show one picture, other than `before`, and it has come to rest. */
async function agreed(sessions, before?) {
  const [first] = sessions;
  for (;;) {
    await first.waitFor(() => picture(first) !== before && new Set(sessions.map(picture)).size === 1);
    const seen = picture(first);
    await sleep(250);
    if (sessions.every((session) => picture(session) === seen)) return seen;
  }
}

withSsh(
  "shows followers what the presenter does, lets one wander and return, and restores every terminal",
  async () => {
    const { presenter, join } = await present(["cube", "part.obj"], { "part.obj": TRIANGLE });
    const [ana, bo] = [await join(), await join()];
    await presenter.waitFor("2 watching");
    let seen = await agreed([presenter, ana, bo]);
    for (const key of [LEFT, "+", "m", "c", "]", "G", "\t", "\x1b[Z"]) {
      presenter.type(key);
      // The presenter's own notices are not passed on.
      seen = await agreed([ana, bo], seen);
    }
    presenter.type(LEFT);
    seen = await agreed([presenter, ana, bo], seen);

    ana.type(`${LEFT}m`);
    await ana.waitFor("F to follow");
    await presenter.waitFor(/1 (away|on their own)/);
    const own = await agreed([ana], seen);
    expect([picture(presenter), picture(bo)]).toEqual([seen, seen]);
    presenter.type("-");
    seen = await agreed([presenter, bo], seen);
    expect(picture(ana)).toBe(own);
    ana.type("F");
    expect(await agreed([ana, bo])).toBe(seen);
    expect(ana.text).toContain("following");

    bo.type("\t");
    await bo.waitFor(/part\.obj.*F to follow/);
    presenter.type("F");
    await bo.waitFor(/called everyone back.*cube.*following/s);
    const late = await join();
    expect(await agreed([ana, late])).toBe(seen);

    presenter.type("q");
    await presenter.waitFor("q again");
    presenter.type("q");
    for (const session of [presenter, ana, bo, late]) {
      expect((await session.exited).exitCode).toBe(0);
      expectRestored(session);
    }
    expect(presenter.bytes.toString()).not.toMatch(/arrived|left after/);
    expect(presenter.text).toContain("Visits: 3.");
  },
);

itWith("zbarimg").for([
  [80, 24],
  [160, 70],
])("opens at %ix%i on a join screen, whose QR code reads back", async ([columns, rows]) => {
  const cwd = scratchFolder();
  const { presenter, port } = await joinable(rasttyInPty([...SERVE, "cube"], { cwd, columns, rows }));
  expect(presenter.text).toContain(/SHA256:\S+/.exec(presenter.bytes.toString())[0]);
  expect(scanned(presenter)).toBe(`ssh://127.0.0.1:${port}`);
  presenter.type("\x1b[6~");
  await presenter.waitFor(() => !presenter.text.includes("Host key"));
  presenter.type("J");
  await presenter.waitFor("Host key");
  // With nobody watching, there is nothing to ask.
  presenter.type("q");
  expect((await presenter.exited).exitCode).toBe(0);
});

withSsh("shows the picture to those who join early, keeps them at Esc, and asks before it ends", async () => {
  const { presenter, join } = await joinable(rasttyInPty([...SERVE, "cube"], { cwd: scratchFolder() }));
  const follower = await join();
  await follower.waitFor(/[▀▄].*cube/s);
  await presenter.waitFor(/Host key.*1 watching/s);
  follower.type("\x1b");
  for (const key of ["\x1b", "m"]) {
    presenter.type("q");
    await presenter.waitFor("q again");
    presenter.type(key);
    await presenter.waitFor(() => !presenter.text.includes("q again"));
  }
  await follower.waitFor(/gouraud.*following/);
  presenter.type("qq");
  expect((await follower.exited).exitCode).toBe(0);
});

withSsh("keeps each follower's window, glyphs and panels, with the presenter's marks and readings", async () => {
  const { presenter, join } = await present(["cube"]);
  const [narrow, other] = [await join({ columns: 40, rows: 40 }), await join()];
  await narrow.waitFor(/[▀▄]/);
  const isClear = (x) =>
    Array.from({ length: 39 }, (_, y) => narrow.cell(x, y)).every(
      ({ character, background }) => character === " " && background === undefined,
    );
  expect([isClear(0), isClear(20), isClear(39)]).toEqual([true, false, true]);

  other.type("g?");
  await other.waitFor(/follow the presenter +F.*following/s);
  presenter.type("m");
  await other.waitFor(/follow the presenter.*gouraud.*following/s);
  other.type("\x1b");
  await other.waitFor(() => !other.text.includes("Keys"));

  presenter.type(click([40, 12]));
  for (const session of [presenter, narrow, other]) await session.waitFor("(+)");
  expect(other.lines[12].indexOf("(+)")).toBe(presenter.lines[12].indexOf("(+)"));
  presenter.type("\x1b");
  await narrow.waitFor(() => !narrow.text.includes("(+)"));
  presenter.type(`e${click([36, 10])}${click([44, 14])}`);
  await presenter.waitFor(/measure [\d.]+/);
  await narrow.waitFor(/measure [\d.]+/.exec(presenter.text)[0]);
});

withSsh("reloads for followers and wanderers, and tells only the presenter of a broken save", async () => {
  const { presenter, join, folder } = await present(["secret/part.obj", "--watch"], { "secret/part.obj": TRIANGLE });
  const [follower, wanderer] = [await join({ columns: 120 }), await join({ columns: 120 })];
  wanderer.type(LEFT);
  await wanderer.waitFor("F to follow");
  writeFileSync(path.join(folder, "secret/part.obj"), `${TRIANGLE}f 1 2 9\n`);
  await presenter.waitFor(/last\s+good\s+version/);
  writeFileSync(path.join(folder, "secret/part.obj"), `${TRIANGLE}v 1 1 0\nf 2 4 3\n`);
  await follower.waitFor(/2 triangles.*following/);
  await wanderer.waitFor(/2 triangles.*F to follow/);
  for (const { bytes } of [follower, wanderer]) expect(bytes.toString()).not.toMatch(/secret|good/);
});

withSsh("shows no folder of the server to a follower or a wanderer who prints the options", async () => {
  const args = ["secret/models", "--environment", "secret/sky.hdr", "--root", "secret", "--watch"];
  const { join } = await present(args, { "secret/models/part.obj": TRIANGLE, "secret/sky.hdr": SKY });
  for (const keys of ["Y", `${LEFT}Y`]) {
    const visitor = await join({ columns: 200 });
    visitor.type(keys);
    await visitor.waitFor("--environment sky.hdr");
    expect(visitor.bytes.toString()).not.toMatch(/secret|models/);
  }
});

withSsh("goes quiet once a path-traced still is finished, and drops nobody as idle", async () => {
  const { presenter, join } = await present(["cube", "--mode", "pathtrace", "--samples", "8", "--idle-timeout", "1"]);
  const [ana, bo] = [await join(), await join()];
  bo.type(LEFT);
  await presenter.waitFor(/1 (away|on their own)/);
  await presenter.waitFor(/2 watching +\?/);
  await agreed([presenter, ana, bo]);
  const sent = ana.bytes.length;
  await sleep(1200);
  expect(ana.bytes.length).toBe(sent);
  presenter.type("m");
  await ana.waitFor(() => !ana.text.includes("pathtrace"));
});

withSsh("follows to an input that is neither moving nor fitted", async () => {
  const { presenter, join } = await present(["cube", "part.obj", "--zoom", "1"], { "part.obj": TRIANGLE });
  const follower = await join();
  presenter.type("\t");
  await follower.waitFor("part.obj");
});

withSsh("shows the tour's captions, step by step", async () => {
  const { presenter, join } = await present(["tour"]);
  const follower = await join();
  const caption = ({ lines }) =>
    lines
      .slice(-3, -1)
      .map((line) => line.replace(/[^\w]/g, ""))
      .join("");
  for (let step = 0; step < 3; step++) {
    const before = caption(follower);
    presenter.type("n");
    await follower.waitFor(() => caption(follower) !== before && caption(follower) === caption(presenter));
    expect(caption(follower).length).toBeGreaterThan(20);
  }
});

withSsh("leads a talk that is being written, through which a visitor may go ahead alone", async () => {
  const talk = (last) => `## One\n~~~\nrastty cube\n~~~\n## Two\n~~~\nrastty part.obj --fov 9 --ortho\n~~~\n${last}`;
  const files = { "secret/talk.md": talk("Old"), "secret/part.obj": TRIANGLE };
  const { presenter, join, folder } = await present(["secret/talk.md", "--watch"], files);
  const [follower, wanderer] = [await join(), await join()];
  wanderer.type("\x1b[6~");
  await wanderer.waitFor(/Two.*Old.*F to follow/s);
  await follower.waitFor(/One.*step 1\/2.*following/s);
  presenter.type("\x1b[6~");
  await follower.waitFor(/Two.*Old.*following/s);
  writeFileSync(path.join(folder, "secret/talk.md"), talk("New"));
  for (const session of [presenter, follower, wanderer]) await session.waitFor(/[▀▄].*Two.*New.*step 2\/2/s);
  for (const { bytes } of [follower, wanderer]) expect(bytes.toString()).not.toMatch(/secret/);
});

withSsh("keeps the stream whole while a client renews its keys", async () => {
  const { presenter, join } = await present(["cube"]);
  const follower = await join({}, ["-o", "RekeyLimit=4K"]);
  let seen = await agreed([presenter, follower]);
  for (let turn = 0; turn < 3; turn++) {
    presenter.type(LEFT);
    seen = await agreed([presenter, follower], seen);
  }
});

it("logs at once to a redirected standard error, and shows everyone out at a signal", async () => {
  const cwd = scratchFolder();
  const command = ["-c", 'exec "$@" 2>log', "sh", process.execPath, RASTTY, ...SERVE, "cube"];
  const { presenter, port } = await joinable(new PtySession("sh", command, { cwd }));
  const { closed } = await visit(port);
  await vi.waitFor(() => expect(readFileSync(path.join(cwd, "log"), "utf8")).toContain("arrived as"), 30_000);
  presenter.kill("SIGTERM");
  await closed;
  expect((await presenter.exited).exitCode).toBe(143);
  expectRestored(presenter);
});

it("says in one line that it needs a terminal", async () => {
  expect(await rastty(SERVE, { cwd: scratchFolder() })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: "rastty: --present needs a terminal, and standard output is not one\n",
  });
});
