import { readFileSync } from "node:fs";
import path from "node:path";
import xterm from "@xterm/headless";
import { describe, expect, it } from "vitest";
import { itWith } from "../../support/programs.js";
import { PtySession } from "../../support/pty.js";
import { rastty, run } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";

async function renderIn(cwd, line) {
  const result = await rastty(["render", ...line.split(" ")], { cwd });
  expect(result.status, result.stderr).toBe(0);
  return result;
}

describe("a GIF, as ImageMagick reads it", () => {
  const delaysOf = async (cwd) =>
    (await run("identify", ["-format", "%T ", "a.gif"], { cwd })).stdout.match(/\d+/g).map(Number);
  const sum = (values) => values.reduce((a, b) => a + b);
  const pixelsOf = async (cwd, ...args) => (await run("convert", [...args, "-depth", "8", "rgba:-"], { cwd })).bytes;

  itWith("identify").for([
    ["--frames 30", 30, 100],
    ["--frames 14 --fps 7", 14, 200],
    ["--spin -180 --fps 12", 24, 200],
  ])("with %s has %d frames in %d hundredths of a second, and loops", async ([options, frames, hundredths]) => {
    const cwd = scratchFolder();
    await renderIn(cwd, `cube -o a.gif --size 32x24 ${options}`);
    const delays = await delaysOf(cwd);
    expect([delays.length, sum(delays)]).toEqual([frames, hundredths]);
    expect(Math.max(...delays) - Math.min(...delays)).toBeLessThanOrEqual(1);
    expect((await run("identify", ["-verbose", "a.gif[0]"], { cwd })).stdout).toContain("Iterations: 0");
  });

  itWith("identify")("keeps its duration at a rate that browsers would slow down", async () => {
    const cwd = scratchFolder();
    const { stderr } = await renderIn(cwd, "cube -o a.gif --size 32x24 --frames 60 --fps 60");
    expect(await delaysOf(cwd)).toEqual(Array(50).fill(2));
    expect(stderr).toMatch(/^rastty: warning: a GIF shows at most 50 frames a second.*\n$/);
  });

  itWith("convert").for(["knot", "mirror"])(
    "is close to the true frames of %s, from one palette, with an exact background",
    async (demo) => {
      const cwd = scratchFolder();
      for (const output of ["a.gif", "%d.png"])
        await renderIn(cwd, `${demo} -o ${output} --size 160x120 --frames 6 --background #123457`);
      const [shown, drawn] = [await pixelsOf(cwd, "a.gif", "-coalesce"), await pixelsOf(cwd, "%d.png[0-5]")];
      expect([shown.length, ...shown.subarray(0, 3)]).toEqual([6 * 160 * 120 * 4, 0x12, 0x34, 0x57]);
      const squaredError = shown.reduce((total, byte, at) => total + (byte - drawn[at]) ** 2, 0);
      expect(Math.sqrt(squaredError / shown.length)).toBeLessThan(2.5);
      expect(new Set(new Uint32Array(Uint8Array.from(shown).buffer)).size).toBeLessThanOrEqual(256);
    },
  );

  itWith("convert")("leaves no trail on a transparent background", async () => {
    const cwd = scratchFolder();
    for (const output of ["a.gif", "%d.png"])
      await renderIn(cwd, `torus -o ${output} --size 60x60 --frames 3 --background transparent`);
    const [shown, drawn] = [await pixelsOf(cwd, "a.gif", "-coalesce"), await pixelsOf(cwd, "%d.png[0-2]")];
    const coverage = (bytes) => bytes.filter((_, at) => at % 4 === 3).map((alpha) => alpha >> 7);
    expect(coverage(shown)).toEqual(coverage(drawn));
  });
});

describe("an asciicast", () => {
  const OPTIONS = "--size 40x12 --frames 5 --fps 20";

  /** The two pixels of each half-block cell, whichever character drew them. */
  async function pictureAfter(text) {
    const terminal = new xterm.Terminal({ cols: 40, rows: 12, allowProposedApi: true, convertEol: true });
    await new Promise((resolve) => terminal.write(text, resolve));
    return Array.from({ length: 40 * 12 }, (_, at) => {
      const cell = terminal.buffer.active.getLine(Math.floor(at / 40)).getCell(at % 40);
      const [ink, paper] = [cell.getFgColor(), cell.getBgColor()];
      return { "▀": [ink, paper], "▄": [paper, ink], "█": [ink, ink] }[cell.getChars()] ?? [paper, paper];
    });
  }

  it("has a header, evenly timed frames that each show exactly, and gives the cursor back", async () => {
    const cwd = scratchFolder();
    for (const output of ["a.cast", "%d.ans"]) await renderIn(cwd, `cube -o ${output} ${OPTIONS}`);
    const read = (name) => readFileSync(path.join(cwd, name), "utf8").replace(/\n$/, "");
    const [header, ...events] = read("a.cast")
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(header).toMatchObject({ version: 2, width: 40, height: 12 });
    expect(events.map(([time]) => time)).toEqual([0, 0.05, 0.1, 0.15, 0.2, 0.25]);
    for (let frame = 0; frame < 5; frame++) {
      const played = events.slice(0, frame + 1).map(([, , text]) => text);
      expect(await pictureAfter(played.join(""))).toEqual(await pictureAfter(read(`${frame}.ans`)));
    }
    expect(events.at(-1)[2]).toContain("\x1b[?25h");
  });

  itWith("asciinema")("is played by asciinema", async () => {
    const cwd = scratchFolder();
    await renderIn(cwd, `cube -o a.cast ${OPTIONS}`);
    const session = new PtySession("asciinema", ["play", "a.cast"], { cwd, env: { HOME: cwd } });
    expect((await session.exited).exitCode).toBe(0);
    expect(session.text).toMatch(/[▀▄]/);
  });
});
