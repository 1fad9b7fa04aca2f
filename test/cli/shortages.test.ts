// When the machine runs out of something, a command says so in one line, and blames no file.
import { describe, expect } from "vitest";
import { hasShared, RASTTY, sharedPath } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { run } from "../support/run.js";

const withBash = itWith("bash");
const inShell = (script, args) => run("bash", ["-c", script, process.execPath, RASTTY, ...args]);

describe.runIf(process.platform === "linux")("a command", () => {
  withBash.for([
    "diff cube sphere",
    "diff cube sphere --json",
    "diff cube sphere -o -",
    "check cube",
    "info cube",
    "render cube -o - --threads 2",
    "bench cube --frames 1 --size 8x8 --threads 2",
    "completion bash",
    "--help",
  ])("names a full disk, and ends quietly at a closed pipe: %s", async (line) => {
    const full = await inShell('"$0" "$@" >/dev/full', line.split(" "));
    expect(full).toMatchObject({ status: 1, stderr: "rastty: standard output: no space left on device\n" });
    const closed = await inShell('set -o pipefail; "$0" "$@" | true', line.split(" "));
    expect(closed).toMatchObject({ status: 0, stderr: "" });
  });

  withBash.for([18, 19, 20, 21])("says so in one line if it starts at all with %i files", async (limit) => {
    const { stderr } = await inShell(`ulimit -n ${limit}; "$0" "$@"`, ["info", "cube"]);
    // With fewer, Node cannot open the command's first file, or the package.json that says how to load it.
    const neverStarted = stderr.includes(`open '${RASTTY}'`) || stderr.includes("at shouldUseESMLoader");
    if (!neverStarted) expect(stderr).toMatch(/^(rastty: too many open files[^\n]*\n)?$/);
  });

  withBash.for([24, 30, 36, 42, 48])("works, or names the cause, when only %i files may be open", async (limit) => {
    const lines = [["diff", "cube", "sphere", "--threads", "4", "-o", "-"]];
    if (hasShared) lines.push(["info", sharedPath("samples/las/autzen_trim.laz")]);
    for (const line of lines) {
      const { status, stderr } = await inShell(`ulimit -n ${limit}; "$0" "$@"`, line);
      expect(`${status} ${stderr}`).toMatch(/^0 $|^1 rastty: [^\n]*too many open files[^\n]*\n$/);
    }
  });
});
