import { expect, it } from "vitest";
import { rastty } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { box, shifted, stlOf } from "../support/solids.js";

it("exits with 1 for a moved part, and with 0 once that is aligned", async () => {
  const block = box([0, 0, 0], [20, 10, 5]);
  const cwd = scratchFolder({ "a.stl": stlOf(block), "b.stl": stlOf(shifted(block, [3, 0, 1])) });
  const diff = (...more) => rastty(["diff", "a.stl", "b.stl", "--exit-code", ...more], { cwd });
  expect(await diff()).toMatchObject({ status: 1, stdout: expect.stringMatching(/change 1 +moved/) });
  const { status, stdout } = await diff("--align", "--json");
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { changes: [], alignment: { shift: [-3, 0, -1], degrees: 0 } },
  ]);
});
