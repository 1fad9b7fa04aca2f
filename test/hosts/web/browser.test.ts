import { connect, createServer } from "node:net";
import { chromium } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";
import { findProgram, itWith } from "../../support/programs.js";
import { rasttyInPty } from "../../support/pty.js";
import { scratchFolder } from "../../support/scratch.js";
import { scanned } from "../ssh/screens.js";

const MARKUP = "<script>window.ran=1</script>";
const step = (title, input, caption) => `## ${title}\n\n\`\`\`\nrastty ${input} --spin 0\n\`\`\`\n\n${caption}\n\n`;
const TALK = `# Shapes\n\n${step("First", "cube", `Text such as \`${MARKUP}\` stays text.`)}${step("Second", "torus", "A ring.")}`;
const DEVICES = {
  phone: { viewport: { width: 390, height: 664 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true },
  laptop: { viewport: { width: 1280, height: 720 } },
};
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

/** Stands between the browser and the server, so that the link can be cut. */
async function linkTo(port: number) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const cut = () => sockets.splice(0).map((socket) => socket.destroy());
  onTestFinished(() => {
    server.close();
    cut();
  });
  return { port: server.address().port, cut };
}

itWith("chromium", "zbarimg").for(Object.keys(DEVICES))(
  "lets a %s join by the QR code, follow, wander, come back and reconnect",
  { timeout: 180_000 },
  async (device) => {
    const args = ["serve", "talk.md", "--present", "--web", "0", "--port", "0", "--host-key", "key"];
    const presenter = rasttyInPty(args, { cwd: scratchFolder({ "talk.md": TALK }), columns: 100, rows: 30 });
    await presenter.waitFor(/In a browser.*0 watching/s);
    const url = new URL(await scanned(presenter));
    expect(presenter.text).toContain(url.href);
    presenter.type("\r");

    const link = await linkTo(Number(url.port));
    url.port = link.port;
    const browser = await chromium.launch({ executablePath: findProgram("chromium"), args: QUIET });
    onTestFinished(() => browser.close());
    const page = await browser.newPage(DEVICES[device]);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
    const shows = (selector, text) =>
      vi.waitUntil(async () => (await page.textContent(selector)).includes(text), { timeout: 60_000 });
    const look = (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${device}-${name}.png` });
    /** Whether any cell holds more than its two colours, as only a sharp picture's do. */
    const isSharp = () =>
      page.$eval("canvas", (canvas) => {
        const row = new Uint32Array(
          canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data.buffer,
        );
        return row.some((pixel, x) => x % 6 > 0 && pixel !== row[x - 1]);
      });

    await page.goto(url.href);
    await shows("canvas", MARKUP);
    await vi.waitUntil(isSharp, { timeout: 60_000, interval: 300 });
    await look("first");
    presenter.type("\x1b[6~");
    await shows("canvas", "A ring.");
    expect(await page.isVisible("button")).toBe(false);

    if (device === "phone") {
      const session = await page.context().newCDPSession(page);
      const touch = (type, ...xs) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 300, id })) });
      await touch("touchStart", 170, 220);
      for (const spread of [10, 25, 40]) await touch("touchMove", 170 - spread, 220 + spread);
      await touch("touchEnd");
    } else {
      await page.mouse.move(600, 300);
      await page.mouse.down();
      await page.mouse.move(700, 380, { steps: 3 });
      await page.mouse.up();
      await page.keyboard.press("m");
      await shows("canvas", "gouraud");
    }
    await presenter.waitFor(/1 (on their own|away)/);
    await page.waitForSelector("button");
    await look("wandering");
    await page.click("button");
    await presenter.waitFor(() => !/on their own|away/.test(presenter.text));
    await shows("canvas", "following");

    link.cut();
    await shows("p", "Reconnecting");
    if (device === "phone") await page.setViewportSize({ width: 750, height: 342 });
    presenter.type("\x1b[5~");
    await shows("canvas", MARKUP);
    await page.waitForSelector("p", { state: "hidden" });
    await look("again");

    presenter.type("qq");
    await shows("p", "The talk has ended.");
    expect([await page.evaluate(() => window.ran), complaints]).toEqual([undefined, []]);
  },
);
