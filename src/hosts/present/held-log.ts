/** About 10 MB. Anyone who can reach the port can add lines, so there has to be a limit. */
const MAX_LINES = 100_000;

/** The server's log while its terminal shows a picture. It goes to standard error: at once if that is redirected. */
export class HeldLog {
  #held: string[] | undefined = process.stderr.isTTY ? [] : undefined;
  #dropped = 0;

  write(line: string): void {
    if (!this.#held) process.stderr.write(line);
    else if (this.#held.length < MAX_LINES) this.#held.push(line);
    else this.#dropped++;
  }

  /** Call once the terminal has been restored. */
  release(): void {
    const lines = this.#held ?? [];
    if (this.#dropped > 0) lines.push(`${this.#dropped} more lines were not kept; 2>FILE keeps them all\n`);
    this.#held = undefined;
    process.stderr.write(lines.join(""));
  }
}
