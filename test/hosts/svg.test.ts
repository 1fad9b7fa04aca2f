import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { box, shifted, tube } from "../support/solids.js";

const objOf = (parts) =>
  Object.entries(parts)
    .map(
      ([name, triangles]) =>
        `o ${name}\n${triangles.map((each) => `${each.map((point) => `v ${point.join(" ")}\n`).join("")}f -3 -2 -1\n`).join("")}`,
    )
    .join("");

const model = objOf({
  '</title><b a="&">': box([0, 0, 0], [40, 10, 5]),
  ring: shifted(tube(5, 3, 5, 16), [20, 20, 0]),
});

it("writes a section's outline at true scale, with a path for each part and its name as text", async () => {
  const cwd = scratchFolder({ "a.obj": model });
  expect(await rastty(["render", "a.obj", "--section", "z=1", "-o", "cut.svg"], { cwd })).toMatchObject({ stderr: "" });
  const svg = readFileSync(join(cwd, "cut.svg"), "utf8");
  expect(svg).toContain('width="40mm" height="25mm" viewBox="0 -25 40 25"');
  const [block, ring] = Array.from(svg.matchAll(/<path d="(.*?)"/g), ([, data]) =>
    data.match(/M[^Z]*/g).map((loop) => loop.match(/[-\d.]+,[-\d.]+/g).sort()),
  );
  expect(block).toEqual([["0,-10", "0,0", "40,-10", "40,0"]]);
  expect(ring.map(({ length }) => length)).toEqual([16, 16]);
  expect(svg).toContain("<title>&#60;/title&#62;&#60;b a=&#34;&#38;&#34;&#62;</title>");
});

it("cuts a robot where its joints have put it", async () => {
  const cwd = scratchFolder({
    "a.urdf": `<robot name="r"><link name="base"/>
    <link name="arm"><visual><origin xyz="2 0 0"/><geometry><box size="2 0.4 0.4"/></geometry></visual></link>
    <joint name="turn" type="continuous"><parent link="base"/><child link="arm"/><axis xyz="0 0 1"/></joint></robot>`,
  });
  await rastty(["render", "a.urdf", "--section", "z=0", "--joint", "turn=90", "-o", "cut.svg"], { cwd });
  expect(readFileSync(join(cwd, "cut.svg"), "utf8")).toContain('viewBox="-200 -3000 400 2000"');
});

it("refuses a section that cuts nothing, and leaves no file", async () => {
  const cwd = scratchFolder({ "a.obj": model });
  expect((await rastty(["render", "a.obj", "--section", "z=9", "-o", "cut.svg"], { cwd })).stderr).toContain(
    "z=9 cuts no closed body",
  );
  expect(existsSync(join(cwd, "cut.svg"))).toBe(false);
});
