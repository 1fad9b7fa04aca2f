import { expect, it } from "vitest";
import { PYRAMID_OBJ } from "../support/models.js";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";

it("describes a model as JSON, and as rows", async () => {
  const cwd = scratchFolder({ "pyramid.obj": PYRAMID_OBJ });
  const facts = JSON.parse((await rastty(["info", "pyramid.obj", "--json"], { cwd })).stdout);
  expect(facts).toMatchObject({ triangles: 6, points: 0, min: [0, 0, 0], max: [2, 3, 2], volume: expect.closeTo(4) });
  const { stdout } = await rastty(["info", "pyramid.obj"], { cwd });
  expect(stdout).toMatch(/^pyramid.obj\n.*^ {2}triangles +6$.*^ {2}size +2 x 3 x 2$/ms);
});

it("goes on through a folder past a bad file, and ends with status 1", async () => {
  const cwd = scratchFolder({ "a.obj": PYRAMID_OBJ, "b.obj": `${PYRAMID_OBJ}f 1 2 90\n`, "c.obj": PYRAMID_OBJ });
  const { status, stdout, stderr } = await rastty(["info", ".", "--json"], { cwd });
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).name),
  ).toEqual(["a.obj", "c.obj"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: b.obj:11: .*90.*\n$/)]);
});

it("prints names from files as plain text, in rows, JSON, warnings and errors alike", async () => {
  const name = "a\x1b[31m\x9b\n.obj";
  const cwd = scratchFolder({ [name]: `mtllib \x1b]0;title\x07.mtl\nusemtl paint\n${PYRAMID_OBJ}` });
  const [rows, json] = await Promise.all(
    [[`${name}.gone`], ["--json"]].map((more) => rastty(["info", name, ...more], { cwd })),
  );
  expect(JSON.parse(json.stdout).name).toBe(name);
  expect(rows.stderr).toMatch(/^rastty: warning: .*title.*\nrastty: .*gone: no such file or directory\n$/);
  expect((rows.stdout + rows.stderr + json.stdout).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});
