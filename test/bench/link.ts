// How a spinning model feels over a slow link: npm run bench:link -- INPUT [SECONDS] [KBIT_PER_SECOND] [ROUND_TRIP_MS]
// OpenSSH's client runs in a pseudo-terminal joined to an emulator. Build first. Unless a speed is given, a visitor to
// `serve` has 256 kbit/s, and someone who logs in has 1,000. With PICTURES=FOLDER, moving frames are saved there.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { spawn } from "@lydell/node-pty";
import ssh2 from "ssh2";
import { encodePng } from "../../src/image/png.js";
import { difference } from "../../src/terminal/rgb.js";
import { sshArguments, startServer } from "../hosts/ssh/clients.js";
import { RASTTY } from "../support/paths.js";
import { paint, rgbOf } from "../terminal/emulator.js";
import { listen, onEmulator, slowLinkTo } from "./slow-link.js";

const [input, seconds = 12, speed, roundTrip = 100] = process.argv.slice(2);
const [cols, rows] = [200, 50];
/** How often the model is stopped, to find the error. */
const STOPS = 4;
const ENLARGEMENT = 4;

/** What sshd does for someone who logs in and runs rastty: a pseudo-terminal, with no compression. */
function loginServer() {
  return new ssh2.Server({ hostKeys: [ssh2.utils.generateKeyPairSync("ed25519").private] }, (client) => {
    client.setNoDelay(true);
    client.on("error", () => {}).on("authentication", (context) => context.accept());
    client.on("session", (accept) => {
      accept()
        .on("pty", (accept) => accept())
        .on("shell", (accept) => {
          const channel = accept();
          const env = { TERM: "xterm-256color", LANG: "C.UTF-8" };
          const viewer = spawn(process.execPath, [RASTTY, input, "--color", "truecolor"], {
            cols,
            rows,
            env,
            encoding: null,
          });
          viewer.onData((data) => channel.write(data));
          channel.on("data", (data) => viewer.write(data));
          client.on("close", () => viewer.kill());
        });
    });
  });
}

/** The pixels above the status line. Text counts as none. */
function halvesOf(emulator) {
  const pixels = new Array(2 * cols * (rows - 1)).fill(undefined);
  for (let row = 0; row < rows - 1; row++) {
    for (let column = 0; column < cols; column++) {
      const { character, foreground, background } = emulator.cell(column, row);
      if (!" ▀▄".includes(character)) continue;
      pixels[2 * row * cols + column] = character === "▀" ? foreground : background;
      pixels[(2 * row + 1) * cols + column] = character === "▄" ? foreground : background;
    }
  }
  return pixels;
}

/** Stops the model, and compares its last moving frame with the picture at rest, in each pixel's worst channel. */
async function errorOfMotion(screen, name) {
  const pixels = () => halvesOf(screen.emulator);
  let moving = pixels();
  screen.onFrame = () => {
    if (/\d fps/.test(screen.emulator.line(rows - 1))) moving = pixels();
  };
  screen.pty.write(" ");
  await screen.shows(/^(?!.*\d fps)/);
  for (let seen = -1; seen !== screen.frames; await sleep(700)) seen = screen.frames;
  screen.onFrame = () => {};
  const errors = pixels().flatMap((exact, at) =>
    (exact ?? moving[at]) === undefined ? [] : [difference(rgbOf(exact), rgbOf(moving[at]))],
  );
  if (process.env.PICTURES) {
    const colorAt = (x, y) => rgbOf(moving[Math.floor(y / ENLARGEMENT) * cols + Math.floor(x / ENLARGEMENT)]);
    const picture = paint(ENLARGEMENT * cols, 2 * ENLARGEMENT * (rows - 1), colorAt);
    writeFileSync(path.join(process.env.PICTURES, `${name}.png`), encodePng(picture));
  }
  screen.pty.write(" ");
  await sleep(1500);
  return errors.reduce((sum, error) => sum + error) / errors.length;
}

async function measure(way, port, kilobits) {
  const link = await slowLinkTo(port, { kilobits, roundTrip });
  const ssh = spawn("ssh", sshArguments(link.port), { name: "xterm-256color", cols, rows, encoding: null });
  const screen = onEmulator(ssh);
  await screen.shows(/phong/);
  await sleep(1000);
  [link.bytes, screen.frames] = [0, 0];
  const start = performance.now();
  const lags = [];
  while (performance.now() - start < 1000 * seconds) {
    // An uneven pause, so that keys fall at every point between two frames.
    await sleep(600 + ((lags.length * 37) % 200));
    const [key, mode] = lags.length % 2 ? ["M", /phong/] : ["m", /gouraud/];
    const pressedAt = performance.now();
    ssh.write(key);
    await screen.shows(mode);
    lags.push(Math.round(performance.now() - pressedAt));
  }
  const elapsed = (performance.now() - start) / 1000;
  const [frames, bytes] = [screen.frames, link.bytes];
  if (lags.length % 2) ssh.write("M");
  // Until the notice of the mode has gone.
  await sleep(3000);
  let error = 0;
  for (let stop = 0; stop < STOPS; stop++) error += (await errorOfMotion(screen, `${way} ${stop}`)) / STOPS;
  ssh.kill();
  link.close();
  return {
    way,
    "link kbit/s": kilobits,
    "frames a second": +(frames / elapsed).toFixed(1),
    "used kbit/s": Math.round((8 * bytes) / 1000 / elapsed),
    "median key ms": lags.toSorted((a, b) => a - b)[lags.length >> 1],
    "worst key ms": Math.max(...lags),
    "mean error of 255": +error.toFixed(1),
  };
}

const folder = mkdtempSync(path.join(tmpdir(), "rastty-bench-"));
const served = await startServer([input, "--color", "truecolor", "--host-key", path.join(folder, "key")]);
process.on("exit", () => served.child.kill());
const table = [await measure("rastty serve", served.port, Number(speed ?? 256))];
served.child.kill();
const login = loginServer();
table.push(await measure("logged in", await listen(login), Number(speed ?? 1000)));
login.close();
rmSync(folder, { recursive: true });
console.log(`${path.basename(input)} at ${cols}x${rows}, ${roundTrip} ms round trip, ${seconds} s`);
console.table(table);
