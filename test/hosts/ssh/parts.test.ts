import { readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import ssh2 from "ssh2";
import { describe, expect, it, vi } from "vitest";
import { loadAuthorizedKeys } from "../../../src/hosts/ssh/authorized-keys.js";
import { loadHostKey } from "../../../src/hosts/ssh/host-key.js";
import { DEFAULT_LIMITS } from "../../../src/hosts/ssh/limits.js";
import { Census } from "../../../src/hosts/ssh/transport/census.js";
import { Turns } from "../../../src/hosts/ssh/turns.js";
import { itWith } from "../../support/programs.js";
import { run } from "../../support/run.js";
import { scratchFolder } from "../../support/scratch.js";

describe("the host key", () => {
  it("is made once, for its owner alone, even by servers that start together", async () => {
    const file = path.join(scratchFolder(), "state/rastty/host_key");
    const [first, second] = await Promise.all([loadHostKey(file), loadHostKey(file)]);
    expect(second).toEqual(first);
    expect(await loadHostKey(file)).toEqual(first);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  itWith("ssh-keygen")("has the fingerprint that OpenSSH gives it", async () => {
    const file = path.join(scratchFolder(), "key");
    const { fingerprint } = await loadHostKey(file);
    expect((await run("ssh-keygen", ["-lf", file])).stdout).toContain(` ${fingerprint} `);
  });

  const flipSecret = ({ private: text }) => {
    const [first, ...rest] = text.trim().split("\n");
    const last = rest.pop();
    const bytes = Buffer.from(rest.join(""), "base64");
    bytes[170] ^= 1;
    return `${first}\n${bytes.toString("base64")}\n${last}\n`;
  };
  it.for([
    ["empty", () => ""],
    ["cut short", (pair) => pair.private.slice(0, 200)],
    ["public", (pair) => pair.public],
    ["changed in one bit", flipSecret],
  ])("is an error, and is kept, when it is %s", async ([, damage]) => {
    const file = path.join(scratchFolder(), "key");
    const text = damage(ssh2.utils.generateKeyPairSync("ed25519"));
    writeFileSync(file, text);
    await expect(loadHostKey(file)).rejects.toThrow(`${file}: not an SSH private key`);
    expect(readFileSync(file, "utf8")).toBe(text);
  });
});

describe("authorized keys", () => {
  const key = () => ssh2.utils.generateKeyPairSync("ed25519").public;

  it("are read as people save them, leaving out any whose limits would go unenforced", async () => {
    const lines = [
      `\ufeff${key()} ana@laptop`,
      "",
      "# team",
      `  no-port-forwarding ${key().replace(" ", "\t")}`,
      `from="10.0.0.1" ${key()}`,
      "oops",
    ];
    const [folder, warn] = [scratchFolder({ keys: lines.join("\r\n") }), vi.fn()];
    expect(await loadAuthorizedKeys(path.join(folder, "keys"), warn)).toHaveLength(2);
    expect(warn.mock.calls.map(([line]) => line.slice(folder.length + 1))).toEqual([
      "keys:5: skipped, as its option from is not supported",
      "keys:6: skipped, as it is not an Ed25519, ECDSA or RSA public key",
    ]);
  });

  it("must hold a key", async () => {
    const file = path.join(scratchFolder({ keys: "# nobody\n" }), "keys");
    await expect(loadAuthorizedKeys(file, () => {})).rejects.toThrow("holds no public key");
  });
});

describe("Census", () => {
  const fill = (addresses) => {
    const census = new Census(DEFAULT_LIMITS);
    return { census, departures: addresses.map((address) => census.add(address)) };
  };

  it("limits one address, in either notation, until one of them leaves", () => {
    const { census, departures } = fill(Array(8).fill("::ffff:192.0.2.1"));
    expect([census.refusal("192.0.2.1"), census.refusal("192.0.2.2")]).toEqual([
      expect.stringContaining("is 8"),
      undefined,
    ]);
    departures[0]();
    departures[0]();
    expect([census.refusal("192.0.2.1"), census.total]).toEqual([undefined, 7]);
  });

  it("counts an IPv6 network as one address", () => {
    const { census } = fill(Array.from({ length: 8 }, (_, n) => `2001:db8::${n + 1}`));
    expect(census.refusal("2001:db8:0:0:1:2:3:4")).toBeDefined();
    expect(census.refusal("2001:db8:0:1::1")).toBeUndefined();
  });

  it("limits this machine, where a load balancer would be, only by the total", () => {
    expect(fill(Array(127).fill("127.0.0.1")).census.refusal("127.0.0.1")).toBeUndefined();
    expect(fill(Array(128).fill("127.0.0.1")).census.refusal("127.0.0.1")).toContain("full");
  });
});

describe("Turns", () => {
  /** Runs jobs for each visitor, at the cost that their function gives by the job's number, and returns who ran when. */
  async function share(costs, duration) {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
    const turns = new Turns();
    const runs = costs.map(() => []);
    const visitor = (cost, who) =>
      new Promise<void>((resolve) => {
        const takeTurn = turns.join();
        const work = () => {
          now += cost(runs[who].push(now));
          if (now < duration) takeTurn(work);
          else resolve();
        };
        takeTurn(work);
      });
    await Promise.all(costs.map(visitor));
    clock.mockRestore();
    return runs;
  }

  it("gives costly and cheap work equal time", async () => {
    const [costly, cheap] = await share([() => 30, () => 3], 6000);
    expect(Math.abs(30 * costly.length - 3 * cheap.length)).toBeLessThan(200);
  });

  it("charges a visitor for what their job does after an await", async () => {
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
    const turns = new Turns();
    const visitor = async (cost) => {
      const takeTurn = turns.join();
      let spent = 0;
      for (; now < 6000; spent += cost) {
        await new Promise(takeTurn);
        for (let hop = 0; hop < 20; hop++) await undefined;
        now += cost;
      }
      return spent;
    };
    const [costly, cheap] = await Promise.all([visitor(30), visitor(3)]);
    clock.mockRestore();
    expect(Math.abs(costly - cheap)).toBeLessThan(200);
  });

  it("does not make one visitor pay for a short pause that fell in their frame", async () => {
    const [unlucky, other] = await share([(job) => (job === 5 ? 40 : 0.5), () => 0.5], 200);
    expect(other.length - unlucky.length).toBeLessThan(4);
  });
});
