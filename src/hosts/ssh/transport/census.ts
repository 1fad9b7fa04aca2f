import { isIPv6 } from "node:net";
import { type ConnectionLimits, SESSIONS_PER_ADDRESS } from "../limits.js";

/** One IPv6 subscriber has a whole /64 to choose addresses from. */
function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)/, "");
  if (!isIPv6(plain) || plain === "::1") return plain;
  const [head, tail = []] = plain.split("::").map((part) => part.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return `${groups.slice(0, 4).join(":")}::/64`;
}

const isLoopback = (network: string): boolean => network === "::1" || network.startsWith("127.");

/** Counts who is here, in all and by address, against the limits on sessions plus `spare`. */
export class Census {
  readonly #byNetwork = new Map<string, number>();
  #total = 0;

  constructor(
    readonly limits: ConnectionLimits,
    readonly spare = 0,
  ) {}

  get total(): number {
    return this.#total;
  }

  /** Why there is no room for one more from an address, if there is not. */
  refusal(address: string): string | undefined {
    const network = networkOf(address);
    const { maxSessions, maxPerAddress = isLoopback(network) ? maxSessions : SESSIONS_PER_ADDRESS } = this.limits;
    if (this.#total >= maxSessions + this.spare) return "the server is full; try again later";
    const isCrowded = (this.#byNetwork.get(network) ?? 0) >= maxPerAddress + this.spare;
    return isCrowded ? `too many sessions from your address; the limit is ${maxPerAddress}` : undefined;
  }

  /** Counts one more. The function that it returns takes them off again, however often it is called. */
  add(address: string): () => void {
    const network = networkOf(address);
    let isCounted = true;
    this.#change(network, 1);
    return () => {
      if (isCounted) this.#change(network, -1);
      isCounted = false;
    };
  }

  #change(network: string, by: number): void {
    const count = (this.#byNetwork.get(network) ?? 0) + by;
    if (count > 0) this.#byNetwork.set(network, count);
    else this.#byNetwork.delete(network);
    this.#total += by;
  }
}
