import { FormatError, type InputFile } from "../reader.js";

/** What is left out of a model because it is damaged. Each kind of thing is one warning, however many there are. */
export class Omissions {
  readonly #byKind = new Map<string, { cause: string; count: number }>();

  constructor(private readonly file: InputFile) {}

  /** `kind` is such as "an animation track". */
  add(kind: string, cause: string, count = 1): void {
    const known = this.#byKind.get(kind) ?? { cause, count: 0 };
    known.count += count;
    this.#byKind.set(kind, known);
  }

  /** What `read` returns, or undefined if it finds a fault in the file. */
  attempt<Result>(kind: string, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.add(kind, this.causeOf(error));
      return undefined;
    }
  }

  /** An error's message, without the file's name. */
  causeOf({ message }: Error): string {
    const prefix = `${this.file.name}: `;
    return message.startsWith(prefix) ? message.slice(prefix.length) : message;
  }

  get lines(): string[] {
    return [...this.#byKind].map(([kind, { cause, count }]) => {
      const more = count > 1 ? ` (and ${(count - 1).toLocaleString("en")} more)` : "";
      return `left out ${kind}${more}: ${cause}`;
    });
  }
}
