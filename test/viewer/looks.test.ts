import { readFileSync } from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { describe, expect, it } from "vitest";
import { hasShared, sharedPath } from "../support/paths.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { boxObj } from "./scenes.js";
import { outline, pixels, settle } from "./screen.js";

async function exported(...args) {
  const cwd = scratchFolder({});
  const flags = ["-o", "a.png", "--size", "200x98", "--background", "transparent"];
  expect(await rastty(["render", ...args, ...flags], { cwd })).toMatchObject({ status: 0, stderr: "" });
  return PNG.sync.read(readFileSync(path.join(cwd, "a.png")));
}

describe("the viewer", () => {
  it("fills the window and follows its size until the user zooms, and again after f", async () => {
    const cwd = scratchFolder({ "bar.obj": boxObj([80, 10, 10]) });
    const session = rasttyInPty(["bar.obj", "--yaw", "0", "--pitch", "0", "--ortho", "--spin", "0"], { cwd });
    const widthIn = async (columns) => {
      session.resize(columns, 24);
      await session.waitFor(
        () => session.lines[23].trimEnd().length > columns - 4 && session.lines[23].endsWith("? help"),
      );
      await settle(session);
      return outline(session).width;
    };
    await settle(session);
    expect(outline(session).width).toBeGreaterThanOrEqual(76);
    expect(await widthIn(120)).toBeGreaterThanOrEqual(114);
    await settle(session, "-");
    const zoomedOut = outline(session).width;
    expect(zoomedOut).toBeLessThan(100);
    expect(await widthIn(160)).toBe(zoomedOut);
    await settle(session, "f");
    expect(outline(session).width).toBeGreaterThanOrEqual(152);
    expect(outline(session).width).toBeLessThan(160);
  });

  it("starts with occlusion and no outline, and has a key for each", async () => {
    const open = async (...flags) => {
      const session = rasttyInPty(["knot", "--spin", "0", ...flags]);
      await settle(session);
      return session;
    };
    const [usual, flagged] = [await open(), await open("--no-ao", "--outline")];
    const picture = (session) => pixels(session).slice(0, 20).join();
    expect(picture(usual)).not.toBe(picture(flagged));
    await settle(usual, "bO");
    await usual.waitFor(() => picture(usual) === picture(flagged));
  });
});

describe("an export", () => {
  it("has occlusion for a lone model, and not for a scene file", async () => {
    const differs = async (input, flag) => !(await exported(input)).data.equals((await exported(input, flag)).data);
    expect(await differs("knot", "--no-ao")).toBe(true);
    expect(await differs("mirror", "--no-ao")).toBe(false);
  });

  it.runIf(hasShared).each(["obj/teapot.obj", "gltf/EngineDraco/2CylinderEngine.gltf", "obj/spider/spider.obj"])(
    "of %s spans at least 85% of the picture, uncut",
    async (model) => {
      const { data, width, height } = await exported(sharedPath(`models/${model}`));
      const covered = Array.from({ length: width * height }, (_, at) => at).filter((at) => data[4 * at + 3] > 0);
      const columns = covered.map((at) => at % width);
      const [left, right] = [Math.min(...columns), Math.max(...columns)];
      const [top, bottom] = [covered[0], covered.at(-1)].map((at) => Math.floor(at / width));
      expect(Math.min(left, top, width - 1 - right, height - 1 - bottom)).toBeGreaterThan(0);
      expect(Math.max((right - left) / width, (bottom - top) / height)).toBeGreaterThan(0.85);
    },
  );
});
