import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { PROJECT, RASTTY } from "../support/paths.js";
import { itWith } from "../support/programs.js";
import { rasttyInPty } from "../support/pty.js";
import { rastty, run } from "../support/run.js";
import { scratchFolder } from "../support/scratch.js";
import { adapterName, itWithGpu, withFaults } from "./adapter.js";

async function render(device, env) {
  const cwd = scratchFolder();
  const args = `render glass --mode raytrace --size 48x32 -o a.ppm --device ${device}`.split(" ");
  return { ...(await rastty(args, { cwd, env })), bytes: readFileSync(path.join(cwd, "a.ppm")) };
}

itWithGpu("renders on the GPU as on the CPU", async () => {
  const [gpu, cpu] = await Promise.all(["gpu", "cpu"].map((device) => render(device)));
  expect([gpu.status, gpu.stderr, gpu.bytes.length]).toEqual([0, "", cpu.bytes.length]);
  expect(gpu.bytes.reduce((sum, byte, at) => sum + Math.abs(byte - cpu.bytes[at]), 0) / gpu.bytes.length).toBeLessThan(
    1,
  );
});

itWithGpu(
  "finishes a picture on the CPU if the driver crashes, with one warning and none of its messages",
  async () => {
    const [crashed, cpu] = await Promise.all([render("gpu", withFaults("abort")), render("cpu")]);
    expect(crashed).toMatchObject({ status: 0, stdout: "", bytes: cpu.bytes });
    expect(crashed.stderr).toBe("rastty: warning: the GPU's driver crashed (SIGSEGV); drawing on the CPU\n");
  },
);

itWithGpu("names the device in bench", async () => {
  const deviceOf = async (more) => {
    const args = `bench glass --json --size 8x8 --frames 1 ${more}`.split(" ");
    return JSON.parse((await rastty(args, { env: withFaults("none") })).stdout).device;
  };
  const lines = ["--mode raytrace --device gpu", "--mode phong --device gpu", "--mode raytrace"];
  expect(await Promise.all(lines.map(deviceOf))).toEqual(["test-card", "cpu", "cpu"]);
  expect(adapterName).toMatch(/^[ -~]+$/);
});

itWithGpu("names the device in the status line, and carries on when it is lost", async () => {
  const open = (faults) =>
    rasttyInPty(["glass", "--mode", "raytrace", "--device", "gpu"], {
      columns: 110,
      rows: 12,
      env: withFaults(faults),
    });
  const [working, crashing] = [open("none"), open("abort")];
  await working.waitFor("test-card");
  await crashing.waitFor("driver crashed");
  await crashing.waitFor("▀");
  for (const session of [working, crashing]) {
    session.type("q");
    expect(await session.exited).toMatchObject({ exitCode: 0 });
    expect(session.terminal.buffer.active.type).toBe("normal");
    expect(session.bytes.toString()).not.toContain("chatter");
  }
});

it
  .runIf(process.platform === "linux")
  .for([["render", "-o", "a.png"], ["bench"], ["serve", "--port", "0", "--host-key", "key"]])(
  "says in one line what %s needs where there is no adapter",
  async ([command, ...more]) => {
    const [cwd, env] = [scratchFolder(), { VK_DRIVER_FILES: "/nonexistent.json" }];
    const { status, stdout, stderr } = await rastty([command, "cube", "--device", "gpu", ...more], { cwd, env });
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^rastty: .*no GPU was found; install .*\n$/);
    expect(readdirSync(cwd)).not.toContain("a.png");
  },
);

it("without the package, says what to install for gpu and nothing for auto", async () => {
  const cwd = scratchFolder();
  for (const name of ["bin", "dist", "package.json"]) {
    cpSync(path.join(PROJECT, name), path.join(cwd, name), {
      recursive: true,
      filter: (file) => !file.endsWith("types"),
    });
  }
  const heavy =
    "bin/rastty.js render cube --mode pathtrace --size 300x300 --zoom 0.05 --samples 16 --threads 1 -o a.ppm".split(
      " ",
    );
  const env = { NODE_PATH: undefined };
  expect(await run(process.execPath, heavy, { cwd, env })).toMatchObject({ status: 0, stderr: "" });
  const { status, stderr } = await run(process.execPath, [...heavy, "--device", "gpu"], { cwd, env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^rastty: .*npm install -g webgpu\n$/)]);
});

itWith("parallel")("spreads a path-traced animation over jobs of GNU parallel, and gets the same frames", async () => {
  const cwd = scratchFolder();
  const film = "render glass --mode pathtrace --samples 4 --size 24x16 --frames 5".split(" ");
  const jobs = [
    "--will-cite",
    "--halt",
    "soon,fail=1",
    process.execPath,
    RASTTY,
    ...film,
    "-o",
    "parts/%04d.png",
    "--part",
    "{}/3",
    ":::",
    "1",
    "2",
    "3",
  ];
  expect(await run("parallel", jobs, { cwd, env: { PARALLEL_HOME: cwd } })).toMatchObject({ status: 0 });
  await rastty([...film, "-o", "whole/%04d.png"], { cwd });
  const framesIn = (folder) =>
    readdirSync(path.join(cwd, folder)).map((name) => [name, readFileSync(path.join(cwd, folder, name))]);
  expect(framesIn("parts")).toHaveLength(5);
  expect(framesIn("parts")).toEqual(framesIn("whole"));
});
