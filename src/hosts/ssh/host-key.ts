import { createHash, randomUUID } from "node:crypto";
import { link, mkdir, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import ssh2 from "ssh2";
import { explainSystemError, readFile } from "../read-file.js";

export interface HostKey {
  /** The private key's file. */
  readonly text: string;
  /** As `ssh` shows it on first connecting. */
  readonly fingerprint: string;
}

export function defaultHostKeyPath(): string {
  const { XDG_STATE_HOME = "" } = process.env;
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local", "state"), "rastty", "host_key");
}

/** Reads the server's key, making it first if there is none. */
export async function loadHostKey(path: string): Promise<HostKey> {
  try {
    if (!(await stat(path).catch(() => undefined))) await create(path);
  } catch (error) {
    throw explainSystemError(error, path);
  }
  const text = new TextDecoder().decode(await readFile(path, path));
  const key = ssh2.utils.parseKey(text);
  if (!key || key instanceof Error || !key.isPrivateKey() || !signsForItself(key)) {
    throw new Error(`${path}: not an SSH private key without a passphrase; restore it, or move it to get a new one`);
  }
  const digest = createHash("sha256").update(key.getPublicSSH()).digest("base64");
  return { text, fingerprint: `SHA256:${digest.replace(/=+$/, "")}` };
}

/** Damage inside the key's numbers does not stop it from parsing. */
function signsForItself(key: ssh2.ParsedKey): boolean {
  const signature: unknown = key.sign("rastty");
  return signature instanceof Buffer && key.verify("rastty", signature) === true;
}

/** Linked into place when whole, so that no crash leaves half a key, and servers that start together get the same. */
async function create(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, ssh2.utils.generateKeyPairSync("ed25519").private, { mode: 0o600, flag: "wx" });
    await link(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    await rm(draft, { force: true });
  }
}
