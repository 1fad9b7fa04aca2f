// `--listen`: a program sends the viewer's commands over a local socket, and gets a line of JSON for each.

import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { explainSystemError } from "./read-file.js";
import { beforeEnding, ENDING_SIGNALS } from "./signals.js";

/** Longer paths do not fit a socket's address on macOS, and Node would cut them short. */
const MAX_PATH_BYTES = 103;
const MAX_LINE = 65_536;
const PIPES = "\\\\.\\pipe\\";

export class CommandSocket {
  readonly #server = createServer(
    { allowHalfOpen: true },
    (socket) => void this.#serve(socket).catch(() => socket.destroy()),
  );
  readonly #sockets = new Set<Socket>();
  /** Lines from all programs are run one at a time. */
  #lastAnswer: Promise<unknown> = Promise.resolve();

  /** Closing the server removes the socket's file. */
  readonly #forgetEnding = beforeEnding(ENDING_SIGNALS, () => this.#server.close());

  private constructor(private readonly run: (line: string) => Promise<void>) {}

  /** It rejects with one line. A file that is already there is left alone, even if it is a socket. */
  static async open(path: string, run: CommandSocket["run"]): Promise<CommandSocket> {
    const address = addressOf(path);
    if (process.platform !== "win32" && Buffer.byteLength(address) > MAX_PATH_BYTES) {
      throw new Error(`--listen ${path}: a socket's path may have at most ${MAX_PATH_BYTES} bytes`);
    }
    const socket = new CommandSocket(run);
    // The socket is its owner's alone from the moment that it is made.
    const mask = process.umask(0o177);
    try {
      socket.#server.listen({ path: address });
    } finally {
      process.umask(mask);
    }
    await once(socket.#server, "listening").catch((error) => {
      socket.#forgetEnding();
      if (error.code !== "EADDRINUSE") throw explainSystemError(error, `cannot listen on ${path}`);
      throw new Error(`--listen ${path}: that file exists; remove it if no viewer is using it`);
    });
    return socket;
  }

  /** The line that is being run, which may be `quit`, is still answered. */
  async close(): Promise<void> {
    this.#server.close();
    this.#forgetEnding();
    await this.#lastAnswer;
    for (const socket of this.#sockets) socket.unref().end();
  }

  async #serve(socket: Socket): Promise<void> {
    this.#sockets.add(socket.on("error", () => {}).once("close", () => this.#sockets.delete(socket)));
    let rest = "";
    for await (const chunk of socket.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
      const lines = (rest + chunk).split("\n");
      // Of a line that is too long, only enough is kept to tell that it is.
      rest = (lines.pop() as string).slice(0, MAX_LINE + 1);
      for (const line of lines) await this.#answer(line, socket);
    }
    if (rest.trim()) await this.#answer(rest, socket);
    socket.end();
  }

  async #answer(line: string, socket: Socket): Promise<void> {
    const run = async (): Promise<void> => {
      if (line.length > MAX_LINE) throw new Error(`a line may have at most ${MAX_LINE} characters`);
      await this.run(line);
    };
    this.#lastAnswer = this.#lastAnswer
      .then(run)
      .then(
        () => ({ ok: true }),
        (error: Error) => ({ ok: false, error: error.message }),
      )
      .then((answer) => socket.write(`${JSON.stringify(answer)}\n`));
    await this.#lastAnswer;
    // A program that does not read its answers is not read from either.
    if (socket.writableNeedDrain) await once(socket, "drain");
  }
}

function addressOf(path: string): string {
  if (process.platform === "win32") return path.startsWith(PIPES) ? path : PIPES + path;
  // Node takes a number for a port.
  return path.includes("/") ? path : `./${path}`;
}
