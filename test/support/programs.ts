import { execFileSync } from "node:child_process";
import { accessSync, constants, readFileSync } from "node:fs";
import path from "node:path";
import { it } from "vitest";

/** The full path of a program on PATH. */
export function findProgram(name: string): string | undefined {
  // Debian puts servers in sbin, which is not on an ordinary user's PATH.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), "/usr/sbin"];
  return folders.map((folder) => path.join(folder, name)).find(isExecutable);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * An `it` for tests that run system programs: `itWith("ssh")("connects", async () => ...)`, or `.for([...])`.
 * Where one is missing, the test skips and names it. When CI is set it fails instead.
 */
export function itWith(...programs: string[]) {
  const missing = programs.filter((name) => !findProgram(name)).join(" and ");
  return it.extend<{ programs: undefined }>({
    programs: [
      async ({ skip }, use) => {
        if (missing && process.env.CI) throw new Error(`needs ${missing}, which .ci/run must install`);
        if (missing) skip(`needs ${missing}`);
        await use(undefined);
      },
      { auto: true },
    ],
  });
}

/** Runs a script with the Python that the `meshio` command uses, which therefore has NumPy and meshio. */
export function runPython(script: string, cwd: string): void {
  const [, python] = /^#!\s*(\S+)/.exec(readFileSync(findProgram("meshio"), "utf8"));
  execFileSync(python, ["-c", script], { cwd, stdio: "pipe" });
}
