import { execFile } from "node:child_process";
import { promisify } from "node:util";

const PATIENCE_MS = 1000;

/** Whether this machine's mosh is older than 1.4, and so garbles 24-bit colour. Its replies are the same in all versions. */
export async function isMoshOld(): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)("mosh-server", ["--version"], { timeout: PATIENCE_MS });
    return /\(mosh 1\.[0-3]\./.test(stdout);
  } catch {
    return false;
  }
}
