import ssh2, { type AuthContext, type ParsedKey } from "ssh2";
import { readFile } from "../read-file.js";

const KEY_LINE = /^(?:(.*?)\s+)??((?:ssh|ecdsa|sk)-\S+\s+AAAA\S+)/;
/** Options that take away only what no visitor has anyway. */
const MOOT_OPTION = /^(no-(port-forwarding|agent-forwarding|x11-forwarding|user-rc)|restrict|pty)$/i;

/** Reads a file in the format of OpenSSH's authorized_keys. A key that cannot be honoured in full is left out. */
export async function loadAuthorizedKeys(path: string, warn: (message: string) => void): Promise<string[]> {
  const lines = new TextDecoder().decode(await readFile(path, path)).split("\n");
  const keys = lines.flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const [, options, text = ""] = KEY_LINE.exec(line.trim()) ?? [];
    const key = text.replace(/\s+/, " ");
    const fault = faultOf(key, options);
    if (!fault) return [key];
    warn(`${path}:${index + 1}: skipped, as ${fault}`);
    return [];
  });
  if (keys.length === 0) throw new Error(`${path}: holds no public key that can be used, so nobody could log in`);
  return keys;
}

function faultOf(key: string, options: string | undefined): string | undefined {
  if (!key || ssh2.utils.parseKey(key) instanceof Error) return "it is not an Ed25519, ECDSA or RSA public key";
  const binding = options?.split(",").find((option) => !MOOT_OPTION.test(option));
  return binding && `its option ${binding.split("=")[0]} is not supported`;
}

/** For keys that `loadAuthorizedKeys` has passed. */
export const parseKeys = (keys: readonly string[]): ParsedKey[] =>
  keys.map((key) => ssh2.utils.parseKey(key) as ParsedKey);

/** A request without a signature only asks whether the key would do; accepting that logs nobody in. */
export function isAuthorized(context: AuthContext, keys: readonly ParsedKey[]): boolean {
  if (context.method !== "publickey") return false;
  const { key: offered, signature, blob, hashAlgo } = context;
  const key = keys.find((listed) => listed.type === offered.algo && listed.getPublicSSH().equals(offered.data));
  // `verify` returns an Error, which is truthy, for a signature that it cannot read.
  return key !== undefined && (!signature || (blob !== undefined && key.verify(blob, signature, hashAlgo) === true));
}
