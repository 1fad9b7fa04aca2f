// The page's script: it fits the cells to the window, and keeps a socket open to the server.

import { HOW_TO_FOLLOW, sharedSize } from "../../present/sharing.js";
import { MAX_WINDOW } from "../../ssh/limits.js";
import { CLOSED, QUERY } from "../protocol.js";
import { CellCanvas } from "./cells.js";
import { Emulator } from "./emulator.js";
import { forwardGestures } from "./gestures.js";

/** Few widths, so that many browsers share their frames. The canvas is stretched to fit. */
const COLUMNS = [30, 40, 60, 80, 120, 160];
/** In CSS pixels. Text in a narrower cell is hard to read from a hand. */
const LEAST_CELL_WIDTH = 8.8;
/** In milliseconds. */
const RETRY = { first: 500, most: 8000 };
/** A page that was hidden for this long may have slept, and its socket may be dead without knowing it. */
const ASLEEP_MS = 10_000;

const canvas = new CellCanvas(document.querySelector("canvas") as HTMLCanvasElement);
const notice = document.querySelector("p") as HTMLElement;
const followButton = document.querySelector("button") as HTMLElement;
let socket: WebSocket | undefined;
let retry: { timer?: ReturnType<typeof setTimeout>; wait: number } = { wait: RETRY.first };
let hasEnded = false;
let hiddenAt = 0;

function say(text: string): void {
  Object.assign(notice, { textContent: text, hidden: text === "" });
}

function send(text: string): void {
  if (text && socket?.readyState === WebSocket.OPEN) socket.send(new TextEncoder().encode(text));
}

const size = (): string => `${canvas.columns}x${canvas.rows}`;

function fitToWindow(): void {
  const { clientWidth: width, clientHeight: height } = document.body;
  const columns = COLUMNS.findLast((count) => width / count >= LEAST_CELL_WIDTH) ?? COLUMNS[0];
  const window = sharedSize({
    columns,
    rows: Math.max(2, Math.min(MAX_WINDOW.rows, Math.floor((height * columns) / width / 2))),
  });
  canvas.element.style.width = "100%";
  if (window.columns === canvas.columns && window.rows === canvas.rows) return;
  // A phone has few cells, and many pixels to each.
  canvas.resize(window, columns <= 60 ? 18 : 12);
  if (socket?.readyState === WebSocket.OPEN) socket.send(size());
}

function connect(): void {
  clearTimeout(retry.timer);
  socket?.close();
  hasEnded = false;
  const canInflate = "DecompressionStream" in globalThis;
  const query = `?${QUERY.size}=${size()}${canInflate ? "" : `&${QUERY.isPlain}`}`;
  const own = new WebSocket(location.origin.replace(/^http/, "ws") + location.pathname + query);
  socket = own;
  const emulator = new Emulator(canvas, (reply) => socket === own && send(reply));
  /** Inflating and decoding images are not done at once, so each message waits for the one before. */
  let drawn: Promise<unknown> = Promise.resolve();
  const draw = async (data: string | Blob): Promise<void> => {
    const text =
      typeof data === "string"
        ? data
        : await new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).text();
    if (socket !== own) return;
    await emulator.write(text);
    // The words on the canvas, for a screen reader.
    const lines = Array.from(emulator.text, (row) => Array.from(row ?? [], (each) => each ?? " ").join(""));
    const words = lines
      .join(" ")
      .replace(/[\s\u2500-\u259f]+/g, " ")
      .trim();
    if (words !== canvas.element.textContent) canvas.element.textContent = words;
    followButton.hidden = !lines.at(-1)?.includes(HOW_TO_FOLLOW);
  };
  own.onopen = () => {
    retry = { wait: RETRY.first };
    say("");
    // The window may have turned meanwhile.
    if (!query.includes(size())) own.send(size());
  };
  own.onmessage = ({ data }) => {
    drawn = drawn.then(() => draw(data)).catch(reportError);
  };
  own.onclose = ({ code, reason }) => {
    if (socket !== own) return;
    hasEnded = code === CLOSED.ended;
    if (hasEnded) return say(`${reason} Tap here to join again.`);
    const isLong = retry.wait === RETRY.most;
    say(
      code === CLOSED.refused
        ? `Waiting: ${reason}.`
        : isLong
          ? "The server does not answer. If this was a talk, it may have ended."
          : "Reconnecting…",
    );
    retry = { timer: setTimeout(connect, retry.wait), wait: Math.min(RETRY.most, 2 * retry.wait) };
  };
}

addEventListener("resize", fitToWindow);
addEventListener("online", () => hasEnded || connect());
document.addEventListener("visibilitychange", () => {
  const isLost = socket?.readyState !== WebSocket.OPEN || Date.now() - hiddenAt > ASLEEP_MS;
  if (document.hidden) hiddenAt = Date.now();
  else if (isLost && !hasEnded) connect();
});
notice.addEventListener("click", connect);
followButton.addEventListener("click", () => {
  send("F");
  followButton.blur();
});
forwardGestures(canvas, send);
fitToWindow();
connect();
