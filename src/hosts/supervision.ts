// Whether the command must be run again by `relaunch`, and that second run's side of the arrangement.
import { addressLimit } from "../threads/address-space.js";

/** Without this flag, Node reserves 10 GB round each WebAssembly memory in place of checking bounds. */
export const NO_GUARD_REGIONS = "--disable-wasm-trap-handler";
/** The environment variable that marks the second run. */
export const SUPERVISED = "RASTTY_SUPERVISED";
/** Enough for a dozen such memories. */
const AMPLE_BYTES = 128 * 2 ** 30;

const isSupervised = SUPERVISED in process.env && process.send !== undefined;

export function needsRelaunch(): boolean {
  return !isSupervised && addressLimit() < AMPLE_BYTES && process.allowedNodeEnvironmentFlags.has(NO_GUARD_REGIONS);
}

/** Has this process end if its supervisor is killed, since that is the one that others know of. */
export function followSupervisor(): void {
  if (!isSupervised) return;
  process.once("disconnect", () => process.kill(process.pid, "SIGTERM"));
  process.channel?.unref();
}

/** Tells any supervisor what to write to the terminal if this process dies; "" for nothing. */
export function leaveRestoration(text: string): void {
  if (isSupervised && process.connected) process.send?.(text, () => {});
}
