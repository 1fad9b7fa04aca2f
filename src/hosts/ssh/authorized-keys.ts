import ssh2, { type AuthContext, type ParsedKey } from "ssh2";
import { readFile } from "../read-file.js";

const KEY_LINE = /^(?:(.*?)\s+)??((?:ssh|ecdsa|sk)-\S+\s+AAAA\S+)/;
/** Options that take away only what no visitor has anyway. */
const MOOT_OPTION = /^(no-(port-forwarding|agent-forwarding|x11-forwarding|user-rc)|restrict|pty)$/i;

/** Reads a file in the format of OpenSSH's authorized_keys. A key that cannot be honoured in full is left out. */
export async function loadAuthorizedKeys(path: string, warn: (message: string) => void): Promise<ParsedKey[]> {
  const lines = new TextDecoder().decode(await readFile(path, path)).split("\n");
  const keys = lines.flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const key = readLine(line.trim());
    if (typeof key !== "string") return [key];
    warn(`${path}:${index + 1}: skipped, as ${key}`);
    return [];
  });
  if (keys.length === 0) throw new Error(`${path}: holds no public key that can be used, so nobody could log in`);
  return keys;
}

/** The key, or what is wrong with it. */
function readLine(line: string): ParsedKey | string {
  const [, options, text] = KEY_LINE.exec(line) ?? [];
  const key = text && ssh2.utils.parseKey(text.replace(/\s+/, " "));
  if (!key || key instanceof Error) return "it is not an Ed25519, ECDSA or RSA public key";
  const binding = options?.split(",").find((option) => !MOOT_OPTION.test(option));
  return binding ? `its option ${binding.split("=")[0]} is not supported` : key;
}

/** A request without a signature only asks whether the key would do; accepting that logs nobody in. */
export function isAuthorized(context: AuthContext, keys: readonly ParsedKey[]): boolean {
  if (context.method !== "publickey") return false;
  const { key: offered, signature, blob, hashAlgo } = context;
  const key = keys.find((listed) => listed.type === offered.algo && listed.getPublicSSH().equals(offered.data));
  // `verify` returns an Error, which is truthy, for a signature that it cannot read.
  return key !== undefined && (!signature || (blob !== undefined && key.verify(blob, signature, hashAlgo) === true));
}
