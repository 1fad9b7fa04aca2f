// The screen's own pixels over a link: npm run bench:sharp -- INPUT [KBIT_PER_SECOND] [ROUND_TRIP_MS]
// The viewer runs in a pseudo-terminal of 200x50 cells, each 10x20 pixels, whose far end only answers queries. Build first.
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import { RASTTY } from "../support/paths.js";

const [input, kilobits = 4000, roundTrip = 50] = process.argv.slice(2);
const TERMINALS = {
  kitty: { attributes: "\x1b[?62c", graphics: "\x1b_Gi=31;OK\x1b\\", image: "\x1b_Ga=T" },
  sixel: { attributes: "\x1b[?62;4c", graphics: "", image: "\x1bP0;1;0q" },
};
const SPIN_SECONDS = 3;

/** Logs what arrives at the far end, and when. */
function start(protocol, glyphs) {
  const { attributes, graphics } = TERMINALS[protocol];
  const answers = { "\x1b[16t": "\x1b[6;20;10t", "\x1b[5n": "\x1b[0n", "i=31": graphics, "\x1b[c": attributes };
  const queries = new RegExp(Object.keys(answers).join("|").replaceAll("[", "\\["), "g");
  const env = { TERM: "xterm-256color", COLORTERM: "truecolor" };
  const pty = spawn(process.execPath, [RASTTY, input, "--glyphs", glyphs], { cols: 200, rows: 50, env });
  const type = (keys) => setTimeout(() => pty.write(keys), roundTrip / 2);
  const log = [];
  let [freeAt, rest] = [0, ""];
  const carry = (text, reply) => {
    freeAt = Math.max(freeAt, performance.now()) + (8 * Buffer.byteLength(text)) / kilobits;
    log.push({ text, at: freeAt + roundTrip / 2 });
    setTimeout(() => pty.write(reply), freeAt + Number(roundTrip) - performance.now());
  };
  pty.onData((data) => {
    const text = rest + data;
    let from = 0;
    for (const { 0: query, index } of text.matchAll(queries)) {
      carry(text.slice(from, index + query.length), answers[query]);
      from = index + query.length;
    }
    rest = text.slice(from);
  });
  const since = (time, sought) => log.filter(({ at, text }) => at > time && text.includes(sought));
  /** The milliseconds from a key to some text, or undefined if that does not come. */
  const lag = async (key, sought) => {
    const time = performance.now();
    type(key);
    while (since(time, sought).length === 0 && performance.now() < time + 5000) await sleep(2);
    return since(time, sought)[0] && Math.round(since(time, sought)[0].at - time);
  };
  return { pty, since, lag };
}

async function measure(protocol) {
  const { image } = TERMINALS[protocol];
  const auto = start(protocol, "auto");
  await auto.lag("", "fps");
  await auto.lag(" ", image);
  await sleep(2000);
  const changedAt = performance.now();
  await auto.lag("m", image);
  await sleep(2000);
  // A band is sent once more when the notice over it has gone.
  const images = auto
    .since(changedAt, image)
    .filter(({ at }, index, all) => index === 0 || at - all[index - 1].at < 400);
  // These fall while the sharp picture is being drawn, encoded and sent.
  const lags = [];
  for (let pause = 150; pause < 1200; pause += 150) {
    await auto.lag("M", "phong");
    await sleep(pause);
    lags.push(await auto.lag("m", "gouraud"));
  }
  auto.pty.kill();

  const moving = start(protocol, protocol);
  await moving.lag("", "fps");
  await sleep(1000);
  const spunAt = performance.now();
  await sleep(1000 * SPIN_SECONDS);
  moving.pty.kill();
  return {
    protocol,
    "ms until sharp": images.length > 0 ? Math.round(images.at(-1).at - changedAt) : "stays in blocks",
    kB: Math.round(images.reduce((sum, { text }) => sum + text.length, 0) / 1000),
    "worst key ms": Math.max(...lags),
    "moving images a second": +(moving.since(spunAt, image).length / SPIN_SECONDS).toFixed(1),
  };
}

const table = [await measure("kitty"), await measure("sixel")];
console.log(`${input} at ${kilobits} kbit/s, ${roundTrip} ms round trip`);
console.table(table);
process.exit();
