import { once } from "node:events";
import { inflateSync } from "node:zlib";
import { WebSocket } from "ws";

const REPLIES = { "\x1b[5n": "\x1b[0n", "\x1b[c": "\x1b[?62c" };

/** A page's socket with no browser. It answers as a terminal does. Set `onlyCounts` to spare it inflating frames. */
export async function browse(url: string, size = "80x24", options = {}) {
  const page = new WebSocket(`${url.replace("http", "ws")}?size=${size}`, options);
  const visitor = {
    page,
    frames: 0,
    text: "",
    onlyCounts: false,
    closed: new Promise((done) => page.once("close", (...why) => done(why.map(String)))),
  };
  page.on("message", (data, isBinary) => {
    if (isBinary && visitor.onlyCounts) return void visitor.frames++;
    const text = String(isBinary ? inflateSync(data) : data);
    if (text.includes("\x1b[?2026l")) visitor.frames++;
    if (!visitor.onlyCounts) visitor.text = (visitor.text + text).slice(-20_000);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are escape sequences
    const replies = text.match(/\x1b\[(5n|c)/g)?.map((query) => REPLIES[query]);
    if (replies) page.send(Buffer.from(replies.join("")));
  });
  await once(page, "open");
  return visitor;
}
