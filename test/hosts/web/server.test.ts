import { describe, expect, it, vi } from "vitest";
import { sharedSize } from "../../../src/hosts/present/sharing.js";
import { rasttyInPty } from "../../support/pty.js";
import { scratchFolder } from "../../support/scratch.js";
import { visit } from "../ssh/clients.js";
import { browse } from "./clients.js";

async function serve(...args: string[]) {
  const common = ["--port", "0", "--host-key", "key", "--spin", "0"];
  const server = rasttyInPty(["serve", ...args, ...common], { cwd: scratchFolder(), columns: 120 });
  await server.waitFor("Host key");
  return { server, url: /http:\S+/.exec(server.text)?.[0], port: Number(/ssh -p (\d+)/.exec(server.text)[1]) };
}

const until = (condition) => vi.waitUntil(condition, { timeout: 30_000 });

describe("serve --web", () => {
  it("serves one page under a strict policy, and nothing without its code or to another origin", async () => {
    const { url } = await serve("--web", "0", "cube");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[a-z2-9]{10}$/);
    const response = await fetch(url);
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'sha256-[^']+';/);
    expect(await response.text()).not.toMatch(/(src|href)="(?!data:)/);
    const { origin } = new URL(url);
    for (const wrong of [`${origin}/`, url.slice(0, -1), `${url}x`, `${url}/../favicon.ico`, `${origin}/page.html`]) {
      const refused = await fetch(wrong);
      expect([refused.status, await refused.text()]).toEqual([404, ""]);
      await expect(browse(wrong)).rejects.toThrow("404");
    }
    for (const other of ["http://example.org", "null", `${origin}0`])
      await expect(browse(url, "80x24", { origin: other })).rejects.toThrow("403");
    const own = await browse(url, "80x24", { origin });
    await until(() => own.text.includes("triangles"));
  });

  it("cuts off a message that is too large and a flood, and counts browsers and SSH together", async () => {
    const { server, url, port } = await serve("cube", "--web", "0", "--max-sessions", "2");
    const large = await browse(url);
    large.page.send(Buffer.alloc(5000));
    await large.closed;
    const flood = await browse(url);
    for (let count = 0; count < 5000; count++) flood.page.send("80x24");
    await server.waitFor(/too many messages\); 0 here/);

    const [{ client }, browser] = [await visit(port), await browse(url)];
    expect(await (await browse(url)).closed).toEqual(["4001", "the server is full; try again later"]);
    client.destroy();
    server.kill("SIGTERM");
    expect(await browser.closed).toEqual(["4000", "The server has stopped."]);
    expect((await server.exited).exitCode).toBe(0);
  });

  it("is off unless asked for", async () => {
    expect((await serve("cube")).url).toBeUndefined();
  });
});

it("rounds followers' windows down, but not small ones", () => {
  const rounded = (columns, rows) => Object.values(sharedSize({ columns, rows })).join("x");
  expect([rounded(80, 24), rounded(87, 26), rounded(204, 50), rounded(47, 13)]).toEqual([
    "80x24",
    "80x24",
    "200x48",
    "47x13",
  ]);
});
